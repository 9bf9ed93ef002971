"""Every sentence has its Chinese, in the games' own words."""

import string

from tests import phrases
from web.language import catalogue

NOT_THE_GAMES_WORDS = ("當前玩家", "搖盒", "圖形", "海灘", "魚標記", "魚軌", "等級", "教學")


def blanks(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


def test_every_sentence_is_translated_and_no_translation_is_left_over():
    assert sorted(phrases.templates() - catalogue().keys()) == []
    assert sorted(catalogue().keys() - phrases.templates()) == []


def test_a_translation_asks_for_no_value_that_its_sentence_lacks():
    assert [english for english, chinese in catalogue().items() if blanks(chinese) - blanks(english)] == []


def test_translations_use_the_games_own_words():
    assert [chinese for chinese in catalogue().values() if any(word in chinese for word in NOT_THE_GAMES_WORDS)] == []


def test_the_language_follows_the_phone_until_it_is_switched_and_back_does_not_undo_that(site, phone):
    thumb = phone(site, locale="zh-TW")
    assert thumb.page.locator("html").get_attribute("lang") == "zh-Hant"
    thumb.tap("#language", "#settings")
    assert thumb.page.locator("h1").inner_text() == "Settings"
    thumb.tap("#language")
    thumb.back()
    assert thumb.page.locator("h2").first.inner_text() == "計分"
