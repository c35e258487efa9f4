"""Holmberg in a real browser. `scripts/web --build` comes first."""

import io
import math
import subprocess

from conftest import BUILT
from PIL import Image, ImageChops, ImageStat

SMALL = "?scene=plummer&set=bodies=500&set=look.style=points"
DESKTOP = BUILT.parent / "debug" / "holmberg"


def table(count):
    rows = (f"{1 / count},{math.sin(row)},{math.cos(2.1 * row)},{math.sin(3.7 * row)},0,0,0\n" for row in range(count))
    return ("mass,x,y,z,vx,vy,vz\n" + "".join(rows)).encode()


def titled(title):
    return lambda status: status["scene"] and status["scene"]["title"] == title and not status["busy"]


def test_the_first_load_is_under_five_megabytes():
    loaded = [*BUILT.glob("app-*/*"), BUILT / "index.html", BUILT / "backdrop.jpg", BUILT / "icon.svg"]
    assert 1e6 < sum(file.stat().st_size for file in loaded) < 5e6


def test_verify_passes_at_the_default_limits(visit):
    page = visit("?verify").page
    page.wait_for_function("() => /Result/.test(document.body.innerText)", timeout=600_000)
    assert "checks passed" in page.inner_text("body"), page.inner_text("body")
    assert page.evaluate("device.limits.maxStorageBuffersPerShaderStage") == 8


def test_the_default_collision_draws_and_moves(visit):
    window = visit()
    start = window.until(lambda status: status["scene"] and status["scene"]["time"] > 0)["scene"]
    first = window.picture()
    status = window.until(lambda status: status["scene"]["time"] > start["time"] + 40)
    assert start["title"] == "The Antennae" and status["errors"] == []
    assert ImageStat.Stat(first).mean[0] > 3
    assert ImageStat.Stat(ImageChops.difference(first, window.picture())).mean[0] > 1


def test_a_shared_link_brings_back_a_slider_a_throw_and_the_camera(visit):
    window = visit(SMALL)
    before = window.paused()
    window.click("Softening slider", across=0.9)
    assert window.settled()["settings"]["softening"] > 2 * before["settings"]["softening"]
    window.drag((200, 300), (240, 320), (280, 330))
    window.click("Throw")
    window.drag((100, 300), (150, 300), (200, 300))
    window.until(lambda status: status["scene"]["bodies"] == 1500 and status["scene"]["time"] > before["time"])
    shared = window.paused()
    window.click("Share")
    window.place("Copy link")
    link = window.page.evaluate("navigator.clipboard.readText()")
    assert shared["camera"]["azimuth"] != before["camera"]["azimuth"] and shared["events"] == 2

    assert visit("#" + link.split("#")[1]).settled() == shared
    desktop = subprocess.run([DESKTOP, "run", link, "--json"], capture_output=True, check=True, text=True)
    assert '"bodies":1500' in desktop.stdout.replace(" ", "")


def test_dropped_files_open_and_their_checkpoint_and_still_come_back(visit):
    window = visit(SMALL, size=(800, 760))
    window.paused()
    window.drop({"stars.csv": table(300)})
    window.until(titled("stars.csv"))
    moment = window.paused()
    window.click("Capture")
    window.click("360p")
    name, still = window.download("Save still")
    picture = Image.open(io.BytesIO(still))
    assert (name, picture.size) == ("stars-csv-001.png", (640, 360)) and picture.convert("L").getextrema()[1] > 100

    window.click("Data")
    _, checkpoint = window.download("HDF5")
    assert window.download("CSV")[1].count(b"\n") >= 301
    assert b"stars.csv" in window.download("Save scene")[1]
    window.click("Film")
    assert b"[file]" in window.download("Download the scene")[1]

    window.drop({"mine.toml": b'title = "Mine"\n[file]\npath = "later.hdf5"', "later.hdf5": checkpoint})
    window.until(titled("Mine"))
    resumed = window.paused()
    assert resumed["bodies"] == 300 and resumed["time"] >= moment["time"] - moment["settings"]["dt"]
    with window.page.expect_file_chooser() as dialog:
        window.page.keyboard.press("o")
    dialog.value.set_files({"name": "bad.csv", "mimeType": "text/csv", "buffer": table(5) + b"1,2,x,4,5,6,7\n"})
    assert "line 7" in window.until(lambda status: status["errors"])["errors"][0]


def test_galaxies_are_made_and_files_read_by_the_helper(visit):
    spy = """const post = Worker.prototype.postMessage;
    globalThis.answers = [];
    Worker.prototype.postMessage = function (message) {
      if (message.program) this.addEventListener("message", ({ data }) => answers.push(data.length ?? data));
      post.call(this, message);
    };"""
    window = visit(SMALL, script=spy)
    window.paused()
    window.drop({f"snap_{number}.csv": table(20_000) for number in range(2)})
    window.until(titled("snapshots"))
    answers = window.page.evaluate("answers")
    assert any(500 * 56 < size < 600 * 56 for size in answers) and any(size > 20_000 * 56 for size in answers)
    assert any(0 < progress < 1 for progress in answers)


def test_preferences_and_bookmarks_survive_a_reload(visit):
    window = visit(SMALL)
    window.until(lambda status: status["scene"] and status["scene"]["time"] > 0)
    marked = window.paused()
    window.page.keyboard.press("m")
    window.click("Preferences")
    window.click("Draw fewer pixels to stay smooth")
    window.until(lambda status: status["bookmarks"] == 1 and not status["preferences"]["adaptive_resolution"])
    window.page.wait_for_timeout(1000)
    window.page.goto(window.page.url.split("?")[0] + "?scene=kepler")
    window.paused()
    window.page.keyboard.press("PageDown")
    status = window.until(titled(marked["title"]))
    assert status["scene"]["time"] == marked["time"] and not status["preferences"]["adaptive_resolution"]


def test_a_link_names_a_scene_on_its_own_site_and_no_other(visit, root, address):
    title = "<img src=x onerror=alert(1)>"
    (root / "physics" / "week 1.toml").write_text(f"title = '{title}'\n[[body]]\nmass = 1")
    window = visit("?scene=../week+1.toml&embed")
    names = [control["name"] for control in window.until(lambda it: titled(title)(it) and it["controls"])["controls"]]
    assert window.page.title().startswith(title) and "Gallery" not in names and "Softening" not in names
    window.place("Timeline")
    # The same server under its other name is another site.
    window.page.goto(f"{address}?scene={address.replace('localhost', '127.0.0.1')}../week+1.toml")
    assert "not on this site" in window.until(lambda status: status["errors"])["errors"][0]
    window.page.goto(f"{address}?again#v1.AAAA")
    assert "cut short" in window.until(lambda status: status["errors"])["errors"][0]


def test_fingers_orbit_pinch_and_slide_on_a_phone(visit):
    window = visit(SMALL, size=(390, 780), device_scale_factor=2, has_touch=True, is_mobile=True)
    first = window.paused()
    window.touch([(150, 250)], [(180, 250)], [(230, 250)])
    turned = window.settled()["camera"]
    assert turned["azimuth"] != first["camera"]["azimuth"]
    window.touch([(170, 250), (220, 250)], [(160, 250), (230, 250)], [(130, 250), (260, 250)], [(100, 250), (290, 250)])
    pinched = window.settled()["camera"]
    assert pinched["width"] < 0.6 * turned["width"] and pinched["azimuth"] == turned["azimuth"]
    left, top, right, _ = window.place("Softening slider")
    window.touch([(left + 20, top + 12)], [(right - 30, top + 12)], [(right - 10, top + 12)])
    assert window.settled()["settings"]["softening"] > 2 * first["settings"]["softening"]


def test_a_hidden_tab_uses_no_gpu_and_a_lost_device_comes_back(visit):
    window = visit(SMALL)
    window.paused()
    window.enter("Time", "2000")
    window.until(lambda status: status["busy"])
    # A headless tab is never really hidden.
    hide = """(hidden) => {
      const visibilityState = { value: hidden ? "hidden" : "visible", configurable: true };
      Object.defineProperties(document, { hidden: { value: hidden, configurable: true }, visibilityState });
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    counts = []
    for is_hidden in (True, True, False):
        window.page.evaluate(hide, is_hidden)
        window.page.wait_for_timeout(2500)
        counts.append(window.page.evaluate("submissions"))
    assert counts[0] == counts[1] < counts[2]

    window.page.evaluate("device.destroy()")
    lost = window.until(lambda status: status["scene"]["devices_lost"] == 1 and not status["busy"])["scene"]
    window.click("Play")
    window.until(lambda status: status["scene"]["time"] > lost["time"])
    assert window.picture().getextrema()[1] > 100


def test_without_webgpu_the_page_says_where_to_go(visit):
    page = visit(script="delete Navigator.prototype.gpu;").page
    page.get_by_text("This browser has no WebGPU").wait_for()
    assert "Safari" in page.inner_text("body")
    desktop = page.get_by_role("link", name="the desktop program").evaluate("(link) => link.href")
    assert "cargo install" in page.request.get(desktop).text()


def test_a_student_goes_from_a_prediction_to_a_report_and_a_photograph(visit):
    window = visit("?scene=lesson-tails&set=bodies=1500&set=lesson.until=8", size=(1280, 900))
    window.settled()
    window.click("The prograde one")
    window.click("Hand in")
    window.enter("Time", "8")
    assert window.settled()["time"] == 8
    window.click("Next ›")
    window.enter("At the end, what share of its stars has the prograde disc lost?", "23")
    window.click("Ruler")
    window.drag((185, 350), (100, 360), (50, 362))
    window.click("Add this to the report")
    window.click("Add to report")
    assert Image.open(io.BytesIO(window.download("PNG")[1])).size == (1600, 900)

    window.page.wait_for_timeout(1000)
    window.page.reload()
    window.settled()
    window.click("Report")
    window.enter("Your name", "<b>Me</b>")
    name, report = window.download("Save the report")
    photograph = io.BytesIO()
    Image.new("RGB", (64, 36), "white").save(photograph, "JPEG")
    window.drop({"sky.jpg": photograph.getvalue()})
    window.place("Fit a collision")
    assert ImageStat.Stat(window.picture()).median[0] > 120

    sheet = window.page.context.new_page()
    sheet.set_content(report.decode())
    text = sheet.inner_text("body")
    assert name.endswith(".html") and all(
        part in text for part in ("<b>Me</b>", "The prograde one", "Right.", "Length")
    )
    assert sheet.evaluate("Array.from(document.images, (image) => image.naturalWidth).sort()") == [1280, 1600]
