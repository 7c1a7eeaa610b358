"""When one of these fails, run `python -m beles.language.catalogues` and translate what it lists."""

import ast
import re
from string import Formatter

import pytest
from fontTools.ttLib import TTFont

from beles.errors import BelesError
from beles.knowledge.pages import phrase
from beles.language import LANGUAGES, N_, catalogue
from beles.language.catalogues import (
    SOURCE,
    TRANSLATED,
    compiled,
    extract,
    forms,
    po_file,
    read,
    untranslated,
)
from beles.paths import ASSETS
from beles.vision.card import Card
from beles.vision.shelf import BUNDLED_PACK

each_language = pytest.mark.parametrize("language", TRANSLATED)


def placeholders(message):
    return sorted(field[1:] for field in Formatter().parse(message) if field[1] is not None)


def messages(language):
    return [message for message in read(language) if message.id]


@each_language
def test_the_limits_of_the_bundled_crops_are_translated(language):
    limits = [limit for rules in Card.read(BUNDLED_PACK).crops.values() for limit in rules.limits]
    assert limits
    assert [limit for limit in limits if catalogue(language).gettext(limit) == limit] == []


def test_each_catalogue_holds_exactly_the_messages_in_the_source():
    in_source = {tuple(forms(message.id)) for message in extract() if message.id}
    for language in TRANSLATED:
        assert {tuple(forms(message.id)) for message in messages(language)} == in_source


@each_language
def test_every_message_is_translated(language):
    assert [message.id for message in untranslated(read(language))] == []


@each_language
def test_the_compiled_catalogue_is_fresh(language):
    assert po_file(language).with_suffix(".mo").read_bytes() == compiled(read(language))


@each_language
def test_translations_keep_their_placeholders(language):
    for message in messages(language):
        for translation in forms(message.string):
            assert placeholders(translation) == placeholders(forms(message.id)[-1]), message.id


@pytest.mark.parametrize("weight", ["Regular", "Bold"])
def test_the_font_has_every_character_of_the_messages_and_the_guidance(weight):
    everything = [message for language in TRANSLATED for message in messages(language)]
    texts = [text for message in everything for text in [*forms(message.id), *forms(message.string)]]
    texts += [file.read_text("utf-8") for file in (SOURCE / "knowledge").rglob("*.toml")]
    texts += [file.read_text("utf-8") for file in (SOURCE / "ui").rglob("*.py")]
    with TTFont(ASSETS / "fonts" / f"BelesSans-{weight}.ttf") as font:
        drawn = set(map(chr, font.getBestCmap()))
    assert set("".join([*texts, *LANGUAGES.values()])) - drawn - {"\n"} == set()


def test_tigrigna_keeps_to_the_spelling_of_tigray():
    other_spelling = re.compile("[ጸ-ጿ]|ምሉእ|ሓድሽ|ሕጂ|ጥራይ")
    assert [each.id for each in messages("ti") if other_spelling.search("".join(forms(each.string)))] == []


@each_language
def test_cancel_and_delete_are_different_words(language):
    say = catalogue(language).gettext
    assert len({say("Cancel"), say("Delete"), say("Remove")}) == 3


@each_language
def test_not_sure_is_worded_as_in_the_guidance(language):
    assert catalogue(language).gettext("Not sure") == phrase("unsure", language)


def test_an_error_is_said_in_the_language_asked_for():
    error = BelesError(N_("The file is larger than {limit} MB."), limit=100)
    assert error.say("am") == "ፋይሉ ከ100 MB ይበልጣል።"


def test_no_screen_shows_english_that_bypasses_gettext():
    showing = {
        "text",
        "caption",
        "heading",
        "button",
        "text_button",
        "notice",
        "busy",
        "alert",
        "notify",
        "Text",
    }
    bare = [
        f"{file.name}:{call.lineno}"
        for file in (SOURCE / "ui").rglob("*.py")
        for call in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2] in showing and call.args
        if isinstance(words := getattr(call.args[0], "value", None), str)
        if words.isascii() and any(map(str.isalpha, words))
    ]
    assert bare == []
