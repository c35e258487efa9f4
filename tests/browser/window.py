"""Working the page as a person does, with the names and places of its controls read from its status."""

import base64
import io
import json
import time

from PIL import Image

FLAGS = [
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-webgpu-adapter=swiftshader",
    "--use-angle=swiftshader",
]

# The program asks for all that an adapter offers, so here it is offered only what every adapter has.
PLAIN_ADAPTER = """
if (navigator.gpu) {
  const request = navigator.gpu.requestAdapter.bind(navigator.gpu);
  const requestDevice = GPUAdapter.prototype.requestDevice;
  const submit = GPUQueue.prototype.submit;
  navigator.gpu.requestAdapter = async (options) => {
    const plain = await requestDevice.call(await request(options));
    plain.destroy();
    const plainness = { limits: { value: plain.limits }, features: { value: plain.features } };
    return Object.defineProperties(await request(options), plainness);
  };
  GPUAdapter.prototype.requestDevice = async function (wishes) {
    return (globalThis.device = await requestDevice.call(this, wishes));
  };
  globalThis.submissions = 0;
  GPUQueue.prototype.submit = function (work) {
    globalThis.submissions += 1;
    submit.call(this, work);
  };
}
"""

DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name));
  document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


class Window:
    def __init__(self, browser, address, size=(900, 560), script="", **options):
        viewport = dict(zip(("width", "height"), size))
        context = browser.new_context(viewport=viewport, permissions=["clipboard-read", "clipboard-write"], **options)
        context.add_init_script(PLAIN_ADAPTER + script)
        context.set_default_timeout(120_000)
        self.page, self.complaints = context.new_page(), []
        site = "/".join(address.split("/")[:3])
        self.page.on("console", lambda said: said.type == "error" and self.complaints.append(said.text))
        self.page.on("pageerror", lambda error: self.complaints.append(str(error)))
        context.on("request", lambda asked: site in asked.url[:40] or self.complaints.append(asked.url))

    def status(self):
        return json.loads(self.page.evaluate("globalThis.holmbergStatus?.() ?? 'null'"))

    def until(self, has_happened, seconds=120):
        deadline = time.monotonic() + seconds
        while not ((status := self.status()) and has_happened(status)):
            told = status and {**status, "controls": [control["name"][:20] for control in status["controls"]]}
            assert time.monotonic() < deadline and not self.complaints, (self.complaints, told)
            self.page.wait_for_timeout(150)
        return status

    def frames(self, count=3):
        for _ in range(count):
            self.page.evaluate("new Promise(requestAnimationFrame)")

    def settled(self):
        self.frames()
        return self.until(lambda status: status["scene"] and not status["busy"] and status["controls"])["scene"]

    def paused(self):
        if self.until(lambda status: status["scene"])["playing"]:
            self.click("Pause")
        self.until(lambda status: not status["playing"])
        return self.settled()

    def place(self, name, role=None):
        def matching(status):
            return [it for it in status["controls"] if it["name"] == name and role in (None, it["role"])]

        self.until(matching)
        self.frames()
        return matching(self.until(matching))[-1]["place"]

    def click(self, name, role=None, across=0.5):
        left, top, right, bottom = self.place(name, role)
        self.page.mouse.move(left + across * (right - left), (top + bottom) / 2)
        self.frames(2)
        self.page.mouse.down()
        self.page.mouse.up()
        self.frames()

    def enter(self, field, text):
        self.click(field, "TextInput")
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(text)
        self.frames()
        self.page.keyboard.press("Enter")
        self.frames()

    def drag(self, *points):
        self.page.mouse.move(*points[0])
        self.frames(2)
        self.page.mouse.down()
        for point in points:
            self.page.mouse.move(*point)
            self.frames(2)
        self.page.mouse.up()
        self.frames()

    def touch(self, *moments):
        """Each moment lists the places of the fingers."""
        session = self.page.context.new_cdp_session(self.page)
        for kind, fingers in zip(["touchStart", *["touchMove"] * (len(moments) - 1), "touchEnd"], [*moments, []]):
            points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(fingers)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            # A finger may rest before it moves.
            self.page.wait_for_timeout(1000 if kind == "touchStart" else 0)
            self.frames()

    def drop(self, files):
        self.page.evaluate(DROP, [[name, base64.b64encode(data).decode()] for name, data in files.items()])

    def download(self, button):
        with self.page.expect_download() as started:
            self.click(button)
        return started.value.suggested_filename, started.value.path().read_bytes()

    def picture(self):
        left, top, right, bottom = self.place("Picture")
        # Notices lie over its top.
        clip = {"x": left, "y": (2 * top + bottom) / 3, "width": right - left, "height": (bottom - top) / 2}
        return Image.open(io.BytesIO(self.page.screenshot(clip=clip))).convert("L")
