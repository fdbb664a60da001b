"""Drives a headless Chromium through ChromeDriver's WebDriver protocol."""

import base64
import json
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import Any

TAB = "\ue004"
ENTER = "\ue007"
ESCAPE = "\ue00c"
SELECT_ALL = "\ue009a\ue000"

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    # Chromium refuses to start as root otherwise.
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


class Browser:
    """One window. Elements are named by CSS selectors."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._root = "/session"
        wanted = {"goog:chromeOptions": {"args": FLAGS}, "goog:loggingPrefs": {"browser": "ALL"}}
        self._root += "/" + self._call("", capabilities={"alwaysMatch": wanted})["sessionId"]

    def _call(self, path: str, method: str = "POST", **body: object) -> Any:
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=120)) as connection:
            connection.request(method, self._root + path, json.dumps(body) if method == "POST" else None)
            response = connection.getresponse()
            value = json.load(response)["value"]
        if response.status != 200:
            raise RuntimeError(f"{path} {body}: {value['message']}")
        return value

    def _devtools(self, command: str, **parameters: object) -> Any:
        return self._call("/goog/cdp/execute", cmd=command, params=parameters)

    def close(self) -> None:
        self._call("", "DELETE")

    def open(
        self,
        url: str,
        size: tuple[int, int] = (1280, 800),
        scheme: str = "light",
        media: str = "screen",
        scripts: bool = True,
    ) -> None:
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self._devtools("Emulation.setEmulatedMedia", media=media, features=features)
        self._devtools("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.resize(*size)
        self._call("/url", url=url)

    def resize(self, width: int, height: int) -> None:
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self._devtools("Emulation.setDeviceMetricsOverride", **metrics)

    def evaluate(self, expression: str) -> Any:
        result = self._devtools("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in result:
            raise RuntimeError(f"{expression}: {result['result']}")
        return result["result"].get("value")

    def texts(self, selector: str) -> list[str]:
        """Of the matching elements that are displayed."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return list(self.evaluate(found + ".filter(e => e.checkVisibility()).map(e => e.textContent.trim())"))

    def _element(self, selector: str) -> str:
        (element,) = self._call("/element", using="css selector", value=selector).values()
        return f"/element/{element}"

    def click(self, selector: str) -> None:
        self._call(self._element(selector) + "/click")

    def type(self, selector: str, text: str) -> None:
        """In place of what the field holds."""
        self._call(self._element(selector) + "/value", text=SELECT_ALL + text)

    def reload(self) -> None:
        self._call("/refresh")

    def download_to(self, folder: str) -> None:
        self._devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=folder)

    def press(self, keys: str) -> None:
        strokes = [{"type": move, "value": key} for key in keys for move in ("keyDown", "keyUp")]
        self._call("/actions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])

    def complaints(self) -> list[str]:
        """What the console has shown since the last call: script errors, refusals of the page's policy."""
        return [entry["message"] for entry in self._call("/se/log", type="browser")]

    def screenshot(self) -> bytes:
        return base64.b64decode(self._call("/screenshot", "GET"))


@contextmanager
def chromium() -> Iterator[Browser]:
    with subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            ports = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout or [])
            with closing(Browser(int(next(filter(None, ports))[1]))) as browser:
                yield browser
        finally:
            driver.terminate()
