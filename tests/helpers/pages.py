"""Helpers that use a web page as a person does."""

import io

from pypdf import PdfReader

PHONE = {"viewport": {"width": 340, "height": 700}, "has_touch": True}


def cell(page, name):
    return page.get_by_label(f"cell {name}", exact=True)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def type_into(field, text):
    """Replaces a field's text and presses Enter. Firefox would not notice `fill`."""
    field.clear()
    field.press_sequentially(text)
    field.press("Enter")


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, *points, release=True):
    """Presses the mouse on the first point, and moves it through the others."""
    page.mouse.move(*points[0])
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*point, steps=2)
    if release:
        page.mouse.up()


def drag_over(page, *cells):
    cell(page, cells[0]).scroll_into_view_if_needed()
    drag(page, *(middle(cell(page, name)) for name in cells))


def swipe(page, *fingers):
    """Moves each finger from the first of its two points to the second. It needs Chromium."""
    touch = page.context.new_cdp_session(page)
    for step in range(7):
        places = [
            {"x": a[0] + (b[0] - a[0]) * step / 6, "y": a[1] + (b[1] - a[1]) * step / 6, "id": n}
            for n, (a, b) in enumerate(fingers)
        ]
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": places})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def printed_pages(page):
    """Returns the text of each page that the browser prints. It needs Chromium."""
    return pdf_pages(
        page.pdf(format="A4", margin=dict.fromkeys(["top", "bottom", "left", "right"], "1cm"))
    )


def pdf_pages(data):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(data)).pages]
