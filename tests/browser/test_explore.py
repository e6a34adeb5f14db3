"""From an upload to a tree that a colleague can read."""

from playwright.sync_api import expect

from tests.browser.driving import choose, click, downloaded, go_to, settle, shows, upload
from tests.helpers import bundled_path


def tips(page):
    return page.locator(".flow .end")


def test_one_key_press_leads_from_an_upload_to_a_small_tree(visit):
    page = visit()
    rows = bundled_path("heart").read_text(encoding="utf-8").splitlines()
    upload(page, "h.csv", "\n".join(f"{n or 'id'},{row}" for n, row in enumerate(rows)), answer=False)
    shows(page, "id (left out)")
    shows(page, "disease (to predict)")
    page.keyboard.press("Enter")
    shows(page, "On unseen rows the tree gets")
    settle(page)
    leaves = tips(page).count()
    assert 2 < leaves <= 15 and "/explore" in page.url
    page.get_by_role("slider").first.press("ArrowLeft")
    expect(tips(page)).not_to_have_count(leaves)
    smaller = tips(page).count()
    page.locator(".flow button").first.click()
    expect(tips(page)).to_have_count(1)
    page.reload()
    click(page, f"+ {smaller} leaves")
    expect(tips(page)).to_have_count(smaller)
    click(page, "Download a summary")
    assert downloaded(page, "Web page (HTML)").count(b'class="line end"') == smaller
    page.keyboard.press("Escape")
    page.locator(".flow .node").first.click()
    shows(page, "The splits that were tried here")
    click(page, "See its working on Grow")
    page.keyboard.press("End")
    shows(page, f"Leaves: {smaller}.")


def test_the_target_and_the_weights_can_be_changed_on_the_way(visit):
    page = visit("/explore?data=heart", viewport={"width": 1366, "height": 1200})
    shows(page, "46% disease")
    choose(page, "Class weights", "Balanced")
    shows(page, "Each row counts with its class's weight")
    go_to(page, "Evaluate")
    choose(page, "Target", "age")
    go_to(page, "Explore")
    shows(page, "age ≈ 54.4")
    click(page, "Undo")
    shows(page, "46% disease")
