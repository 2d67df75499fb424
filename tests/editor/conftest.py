import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from helpers.processes import has_ended, start, wait_for


class Editor:
    """The command `edit` as a process, and a client that sends what its page does."""

    def __init__(self, *words, **options):
        self.process = start("edit", *words, "--no-browser", **options)
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.process.communicate()[1]
        self.host, self.path = urlsplit(self.address)[1:3]

    def request(self, path, body=None, method=None, **headers):
        """Returns the status and the content of the answer."""
        connection = HTTPConnection(self.host, timeout=120)
        connection.request(method or ("GET" if body is None else "POST"), path, body, headers)
        with connection.getresponse() as answer:
            return answer.status, answer.read()

    def get(self, route):
        return json.loads(self.request(self.path + route)[1])

    @property
    def view(self):
        return self.get("view")["view"]

    def act(self, action, value=None):
        """Returns the message of a refusal, or None."""
        body = json.dumps({"action": action, "value": value, "revision": self.view["revision"]})
        return json.loads(self.request(self.path + "act", body)[1]).get("error")

    def until(self, condition):
        """Returns the first state of the search that meets the condition."""
        return wait_for(lambda: condition(state := self.get("count?0")) and state)

    @property
    def counted(self):
        return self.until(lambda state: not state["isRunning"])


@pytest.fixture
def edit(tmp_path):
    """Starts an editor in an empty folder."""
    editors = []

    def started(*words):
        editors.append(Editor(*words, cwd=tmp_path))
        return editors[-1]

    yield started
    for editor in editors:
        if editor.process.poll() is None:
            children = psutil.Process(editor.process.pid).children()
            editor.process.kill()
            assert "Traceback" not in editor.process.communicate()[1]
            wait_for(lambda children=children: all(map(has_ended, children)))
