"""A running `symbn serve`, and the page as a user works it. The benchmark uses them too."""

import http.client
import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

ROOT = Path(__file__).parents[2]


class Server:
    def __init__(self, *words, folder=None):
        self.folder = folder
        self.process = subprocess.Popen(
            [sys.executable, "-m", "symbn", "serve", "--port=0", "--no-browser", *map(str, words)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
        )
        first = self.process.stdout.readline()
        assert first, self.process.communicate()[1]
        self.address = first.split()[-1]
        self.port = urlsplit(self.address).port

    def __enter__(self):
        return self

    def __exit__(self, *_):
        """Returns only once the workers have ended too, since they share the pipes."""
        self.process.terminate()
        printed = self.process.communicate(timeout=60)[1]
        self.complaints = printed.removeprefix("Press Ctrl-C to stop it.\n")

    def request(self, method, path, body=None, headers=None):
        """The status, the body and the headers."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(
                method, path, body, {"Content-Type": "application/json"} | (headers or {})
            )
            response = connection.getresponse()
            return response.status, response.read().decode(), response.headers
        finally:
            connection.close()

    def job(self, job, /, **fields):
        status, body, _ = self.request("POST", f"/api/{job}", json.dumps(fields))
        assert status == 200, body
        return json.loads(body)


class Bench:
    """Each action returns once the page has all its replies."""

    def __init__(self, page, address):
        self.page = page
        page.goto(address)
        self.settle()

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def settle(self):
        self.page.wait_for_selector("body[aria-busy=false]")

    def click(self, *targets):
        """A target is a locator, or the name of a button."""
        for target in targets:
            if isinstance(target, str):
                target = self.page.get_by_role("button", name=target, exact=True)
            target.click()
            self.settle()

    def tab(self, name):
        self.click(self.page.get_by_role("tab", name=name))

    def example(self, name, tab="Model"):
        self["#examples"].select_option(f"{name}.bn")
        self.settle()
        self.tab(tab)

    def write(self, text, tab="Model"):
        self.tab("Model")
        with self.page.expect_response("**/api/model"):
            self["#text"].fill(text)
        self.settle()
        self.tab(tab)

    def enter(self, selector, text):
        self[selector].fill(text)
        self[selector].press("Enter")
        self.settle()

    def node(self, name):
        return self[f"[data-variable={json.dumps(name, ensure_ascii=False)}]"]

    def state(self, name, state):
        return self.node(name).locator(f"[data-state={json.dumps(state, ensure_ascii=False)}]")

    def exact(self, name, state):
        row = self.state(name, state)
        return row.locator(".exact").text_content() or row.locator(".decimal").text_content()

    def arrows(self, look="arrow"):
        ends = "arrows => arrows.map(({dataset}) => [dataset.parent, dataset.child])"
        return set(map(tuple, self[f"#graph path.arrow.{look}"].evaluate_all(ends)))

    def fractions(self, selector):
        """The typeset fractions that are in view, such as `95/2093`."""
        spelled = "all => all.map(f => [...f.children].map(part => part.textContent).join('/'))"
        return self[f"{selector} mfrac:visible"].evaluate_all(spelled)

    def copied(self, button):
        self.page.evaluate("document.getElementById('notice').replaceChildren()")
        self.click(button)
        self["#notice"].get_by_text("copied.").wait_for()
        return self.page.evaluate("navigator.clipboard.readText()")
