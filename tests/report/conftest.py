"""A browser tab on a report, which fails the test on any script error or request."""

from contextlib import contextmanager

import pytest


class Reader:
    def __init__(self, page, file):
        self.page, self.file = page, file

    def open(self, route):
        """Follow an address, and return the page once the view for it is drawn."""
        self.page.goto(f"{self.file.as_uri()}#/{route}")
        self.page.wait_for_selector("main h1")
        self.settle()
        return self.page

    def settle(self):
        """Let a pending `hashchange` be handled."""
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def texts(self, selector):
        self.settle()
        return [" ".join(text.split()) for text in self.page.locator(selector).all_inner_texts()]

    def rows(self, within="main"):
        self.settle()
        script = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
        return self.page.locator(f"{within} .data tbody tr:visible").evaluate_all(script)

    def download(self, button):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=button).first.click()
        return started.value.path().read_bytes().decode("utf-8-sig")


@pytest.fixture(scope="module")
def read_report(chromium):
    @contextmanager
    def read(file):
        faults = []
        permissions = ["clipboard-read", "clipboard-write"]
        with chromium.new_context(offline=True, permissions=permissions) as context:
            page = context.new_page()
            page.set_default_timeout(120_000)
            page.on("pageerror", lambda error: faults.append(error.stack))
            page.on("console", lambda said: said.type == "error" and faults.append(said.text))
            page.on("request", lambda sent: sent.url.startswith("http") and faults.append(sent.url))
            yield Reader(page, file)
        assert faults == []

    return read
