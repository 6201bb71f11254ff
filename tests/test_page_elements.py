"""What a live page or a native app says that a person sees."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import pytest

from singleout.vision.page.dom import elements_of
from singleout.vision.page.native import elements_in

ICON = '<svg class="lucide lucide-trash-2" width=16 height=16><circle cx=8 cy=8 r=7 /></svg>'
NUMBERS = count()


@pytest.fixture(scope="module")
def driver():
    webdriver = pytest.importorskip("selenium.webdriver")
    path = shutil.which("chromedriver") or pytest.skip("chromedriver is not on the PATH")
    options = webdriver.ChromeOptions()
    for flag in "--headless", "--no-sandbox", "--window-size=800,700":
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(path)) as driver:
        yield driver


@pytest.fixture(scope="module")
def publish(tmp_path_factory):
    """Gives some HTML an address. Its two host names are two origins."""
    folder = tmp_path_factory.mktemp("site")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)

    def address(html, host="127.0.0.1"):
        name = f"{next(NUMBERS)}.html"
        (folder / name).write_text(f"<!doctype html><meta charset=utf-8>{html}", "utf-8")
        return f"http://{host}:{server.server_port}/{name}"

    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield address
        server.shutdown()


@pytest.fixture(params=["playwright", "selenium"])
def read(request, publish):
    def elements(html):
        if request.param == "selenium":
            driver = request.getfixturevalue("driver")
            driver.get(publish(html))
            return elements_of(driver)
        with request.getfixturevalue("browser").new_page() as page:
            page.goto(publish(html))
            return elements_of(page)

    return elements


def captions(elements):
    return [(each.role, each.text) for each in elements]


def saying(elements, text):
    [element] = [each for each in elements if each.text == text]
    return element


def test_a_control_is_one_element_with_its_icon_and_caption(read):
    both, bare = read(
        f"""<button title=Unseen style="text-transform: uppercase">{ICON} Re<b>move</b></button>
        <button aria-label=Discard disabled>{ICON}</button>"""
    )
    assert (both.role, both.text, both.icon, both.name) == ("button", "REMOVE", "trash", None)
    assert (bare.text, bare.icon, bare.name) == (None, "trash", "Discard")
    assert bare.states == ("disabled",)


def test_links_on_a_line_and_unmarked_clickables_are_separate(read):
    found = read(
        """<a href=#>Home</a> | <a href=#>Help</a><p>Some <b>plain</b> words</p>
        <div style="cursor: pointer"><span>Go</span></div>
        <ul role=tablist><li role=tab aria-selected=true><a href=#>Mail</a></ul>"""
    )
    assert captions(found) == [
        ("link", "Home"),
        ("link", "Help"),
        ("text", "Some plain words"),
        ("button", "Go"),
        ("tab", "Mail"),
    ]
    assert found[-1].states == ("selected",)


def test_entries_have_their_labels_and_values_but_no_password(read):
    found = read(
        """<p><label for=a>City</label> <input id=a placeholder=Oslo>
        <p><label>Password <input type=password value=hunter2></label>
        <p>Size: <select><option>S<option selected>M</select>
        <p><span id=n>Notes</span><br><textarea aria-labelledby=n aria-invalid=true>Hi</textarea>"""
    )
    assert [(each.role, each.text, each.other_texts, each.states) for each in found] == [
        ("field", "City", ("Oslo",), ("blank",)),
        ("field", "Password", (), ()),
        ("dropdown", "Size:", ("M",), ()),
        ("text area", "Notes", ("Hi",), ("invalid",)),
    ]
    assert "hunter2" not in repr(found)


def test_a_toggle_includes_its_label_even_if_its_input_is_hidden(read):
    plain, styled = read(
        """<p><label><input type=checkbox checked> Remember me</label>
        <p><input id=r type=radio hidden><label for=r>Weekly</label>"""
    )
    assert (plain.role, plain.text, plain.states) == ("checkbox", "Remember me", ("checked",))
    assert plain.box[2] - plain.box[0] > 80
    assert (styled.role, styled.text) == ("radio", "Weekly")


@pytest.mark.parametrize(
    "hidden",
    [
        "<button hidden>No</button>",
        "<button style='visibility: hidden'>No</button>",
        "<div style='opacity: 0'><button>No</button><input type=checkbox></div>",
        "<p style='color: transparent'>No</p>",
        "<div style='height: 0; overflow: hidden'><button>No</button></div>",
        "<a href=# style='position: absolute; clip: rect(0, 0, 0, 0)'>No</a>",
        "<button style='margin-top: 3000px'>No</button>",
        "<div style='position: relative'><button>No</button>"
        "<div style='position: absolute; inset: 0; background: red; pointer-events: none'>",
    ],
)
def test_what_is_not_seen_is_not_listed(read, hidden):
    listed = captions(read(f"<p>Yes</p>{hidden}"))
    assert [each for each in listed if each != ("shape", None)] == [("text", "Yes")]


def test_a_clear_layer_hides_nothing(read):
    found = read("<button>Yes</button><div style='position: fixed; inset: 0'></div>")
    assert captions(found) == [("button", "Yes")]


def test_a_box_is_cut_to_what_is_seen(read):
    [button] = read(
        """<button style="position: fixed; left: -20px; top: 10px; width: 220px; height: 30px">
        Save</button><div style="position: fixed; inset: 0 0 0 150px; background: red"></div>"""
    )
    assert button.box == (0, 10, 150, 40)


def test_a_modal_dialog_covers_the_page(read):
    found = read(
        """<button>Behind</button><dialog id=d><h2>Delete it?</h2><button>Yes</button></dialog>
        <script>d.showModal()</script>"""
    )
    assert captions(found) == [("dialog", None), ("text", "Delete it?"), ("button", "Yes")]
    assert found[0].other_texts == ("Delete it?",)
    assert found[2].parent == 0


def test_a_cell_knows_its_row_and_its_table(read):
    found = read(
        f"""<h1>Stock</h1><table><tr><th>Item<th>Actions
        <tr><td>Desk<td><button>{ICON}</button><tr><td>Lamp<td>None</table>"""
    )
    [button] = [each for each in found if each.role == "button"]
    assert button.parent == saying(found, "Desk").parent != saying(found, "Lamp").parent
    assert found[button.parent].role == "row"
    assert found[found[button.parent].parent].role == "table"


def test_shadow_trees_are_read_with_their_slots(read):
    found = read(
        """<x-button><template shadowrootmode=open><button><slot></slot></button></template>
        Send</x-button>"""
    )
    assert captions(found) == [("button", "Send")]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_frame_is_placed_clipped_and_covered(read, publish, host):
    place = "position: fixed; left: 10px; width: 60px; height: 20px; top:"
    inner = "".join(f"<button style='{place} {y}px'>{y}</button>" for y in (10, 60, 400))
    found = read(
        f"""<iframe src={publish(inner, host)} style="position: fixed; left: 100px; top: 50px;
        border: 5px solid"></iframe>
        <div style="position: fixed; inset: 100px 0 0 0; background: red"></div>"""
    )
    assert [(each.text, each.box) for each in found] == [("10", (115, 65, 175, 85))]


def test_a_driver_is_left_in_the_frame_that_it_was_in(driver, publish):
    driver.get(publish(f"<p>Out</p><iframe src={publish('<p>In', 'localhost')}></iframe>"))
    driver.switch_to.frame(0)
    assert captions(elements_of(driver)) == [("text", "Out"), ("text", "In")]
    assert driver.find_element("tag name", "p").text == "In"


def test_an_empty_page_has_no_elements(read):
    assert read("") == []


def test_androids_views_are_read_by_the_same_rules():
    found = elements_in(
        """<hierarchy><node class="android.widget.FrameLayout" bounds="[0,0][1000,2000]">
        <node class="android.widget.ImageButton" content-desc="Back" bounds="[0,0][100,100]"/>
        <node class="android.widget.ListView" bounds="[0,100][1000,500]">
          <node class="android.widget.LinearLayout" clickable="true" bounds="[0,100][1000,200]">
            <node class="android.widget.TextView" text="Wi-Fi" bounds="[0,120][200,180]"/>
            <node class="android.widget.Switch" checked="true" bounds="[900,120][990,180]"/>
          </node>
          <node class="android.widget.TextView" text="Below" bounds="[0,600][200,700]"/>
        </node>
        <node class="android.widget.EditText" password="true" text="abc" bounds="[0,600][900,700]"/>
        <node class="android.view.View" clickable="true" bounds="[0,1900][400,2100]">
          <node class="android.widget.ImageView" bounds="[0,1900][80,1980]"/>
          <node class="android.widget.TextView" text="Add" bounds="[90,1900][300,1980]"/>
        </node></node></hierarchy>"""
    )
    back, _, wifi, password, add = found
    assert [each.role for each in found] == ["button", "row", "switch", "field", "button"]
    assert (back.text, back.name, back.icon) == (None, "Back", "")
    assert (wifi.text, wifi.states, wifi.parent) == ("Wi-Fi", ("checked",), 1)
    assert "abc" not in repr(password)
    assert (add.text, add.icon, add.box) == ("Add", "", (0, 1900, 400, 2000))


def test_an_iphones_alert_covers_the_app():
    found = elements_in(
        """<AppiumAUT><XCUIElementTypeApplication x="0" y="0" width="390" height="844">
        <XCUIElementTypeButton label="Edit" x="300" y="50" width="80" height="40"/>
        <XCUIElementTypeAlert x="60" y="300" width="270" height="140">
          <XCUIElementTypeStaticText value="Delete?" x="80" y="320" width="200" height="20"/>
          <XCUIElementTypeButton label="No" visible="false" x="60" y="390" width="99" height="44"/>
          <XCUIElementTypeButton label="OK" x="195" y="390" width="135" height="44"/>
        </XCUIElementTypeAlert></XCUIElementTypeApplication></AppiumAUT>"""
    )
    assert captions(found) == [("dialog", None), ("text", "Delete?"), ("button", "OK")]


def test_a_source_that_is_not_xml_is_refused():
    with pytest.raises(ValueError, match="must be XML"):
        elements_in("<html><br></html>")
