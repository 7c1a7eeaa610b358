"""What Beles is, what it cannot do, and whose photos it learnt from."""

import flet as ft

from beles.language import _, current_language
from beles.ui.screen import Screen
from beles.ui.theme import Tone
from beles.ui.widgets.drawings import crop_drawing
from beles.ui.widgets.layout import beside, card, illustrated, notice
from beles.ui.widgets.text import caption, heading, text
from beles.vision.card import Card, CropCard


class AboutScreen(Screen):
    def title(self) -> str:
        return _("About Beles")

    def body(self) -> list[ft.Control]:
        packs = self.shell.resources.shelf.crops
        purpose = _(
            "It tells what is wrong with a crop from a photo. It needs no network, and sends nothing."
        )
        unreviewed = _(
            "The translations and the guidance were written by a computer model. "
            "No native speaker or agronomist has checked them yet."
        )
        return [
            illustrated("crops/cactus_fig", _("Beles"), purpose),
            notice(unreviewed, Tone.WARNING),
            notice(_("Beles can be wrong. Before you spend money, ask the extension worker."), Tone.WARNING),
            heading(_("What Beles knows from a photo")),
            *(self._limits(crop, pack.card.crops[crop]) for crop, pack in packs.items()),
            *(self._credits(pack.card) for pack in dict.fromkeys(packs.values())),
            caption(_("Licence: Apache 2.0. Font: Noto Sans, under the SIL Open Font License.")),
        ]

    def _limits(self, crop: str, rules: CropCard) -> ft.Control:
        def names(conditions: list[str]) -> str:
            handbook = self.shell.resources.handbook
            return _(", ").join(
                handbook.condition_name(crop, each, current_language()) for each in conditions
            )

        lines = [text(names(rules.conditions), size=15)]
        if rules.needs_plain_ground:
            lines.append(text(_("Only from a picked leaf on white paper."), size=15, bold=True))
        elif rules.plain_ground_only:
            only = _("Only from a picked leaf on white paper: {conditions}")
            lines.append(text(only.format(conditions=names(rules.plain_ground_only)), size=15, bold=True))
        title = beside(crop_drawing(crop, 40), text(self.shell.crop_name(crop), size=17, bold=True))
        return card(title, *lines, *(caption(_(limit)) for limit in rules.limits if limit))

    def _credits(self, model: Card) -> ft.Control:
        title = heading(_("Model: {name} {version}").format(name=model.name, version=model.version))
        credits = [caption(" · ".join(map(str, credit.values()))) for credit in model.credits]
        return card(
            title, *([text(_("It learnt from the photos of:"), size=15)] if credits else []), *credits
        )
