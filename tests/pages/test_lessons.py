"""Finding a wrong lesson, and taking it back."""

from tests.examples import DROP, picture


def lesson_ids(thumb):
    return [int(section.get("id").removeprefix("lesson-")) for section in thumb.root.iter("section")]


def test_one_wrong_lesson_is_shown_first_with_its_piece_and_can_be_forgotten(client, quick_thumb, services):
    slip = ["FSP", *DROP[1:]]
    for seed, rows in enumerate((DROP, slip, DROP, DROP)):
        services.reader.teach(picture("shake", seed=seed), "shake", {"rows": rows})
    thumb = quick_thumb
    thumb.go("/settings/lessons")
    assert lesson_ids(thumb) == [2, 4, 3]
    [outlined] = thumb.root.findall(".//figure[@class='odd']")
    assert outlined.find("svg").get("aria-label") == "factory"
    assert client.get("/settings/lessons/2.jpg").mimetype == "image/jpeg"
    thumb.tap("#forget-2")
    assert lesson_ids(thumb) == [4, 3, 1] and not thumb.root.findall(".//figure[@class='odd']")
    thumb.tap("Undo")
    assert lesson_ids(thumb) == [2, 4, 3]
    thumb.tap("#older")
    assert lesson_ids(thumb) == [1]


def test_with_no_lessons_the_page_leads_to_the_check(quick_thumb):
    quick_thumb.go("/settings/lessons")
    quick_thumb.tap("Check my copy")
    assert quick_thumb.has("#camera")
