"""The web application: the page, its jobs, and the requests that it refuses."""

import mimetypes
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from symbn import limits
from symbn.render.html import stylesheet
from symbn.web.jobs import JOBS
from symbn.web.jobs.form import Malformed
from symbn.web.workers import Workers

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Source:
    """A model's text, and the name of its file."""

    name: str
    text: str


def create_app(workers: Workers, examples: Sequence[Source], served: Source | None) -> Flask:
    # The registry of Windows may call a script plain text, and browsers then refuse it.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    # Any other name is that of a site which has pointed itself at this machine.
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]
    app.config["MAX_CONTENT_LENGTH"] = limits.REQUEST_BYTES

    @app.before_request
    def refuse_other_sites() -> None:
        if request.origin not in (None, f"http://{request.host}"):
            abort(403, "only the workbench's own page may ask this server.")

    @app.after_request
    def with_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def refusal(error: HTTPException) -> tuple[Response, int]:
        message = error.description
        if error.code == 500:
            message = "symbn failed on this, by a fault of its own. The terminal has the details."
        return jsonify(error={"message": message}), error.code or 500

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/working.css")
    def working_styles() -> Response:
        return Response(stylesheet(), mimetype="text/css")

    @app.get("/api/start")
    def start() -> Response:
        return jsonify(
            served=served and asdict(served),
            examples=[asdict(example) for example in examples],
            mostBytes=limits.WORKBENCH_FILE_BYTES,
        )

    @app.post("/api/<job>")
    def work(job: str) -> Response:
        if job not in JOBS:
            abort(404)
        # Another site can send any other type without the browser asking first.
        if not request.is_json:
            abort(415)
        is_abandoned = request.environ.get("waitress.client_disconnected", lambda: False)
        try:
            reply = workers.run(job, request.get_data(), is_abandoned)
            return Response(reply, mimetype="application/json")
        except Malformed as error:
            abort(400, str(error))

    return app
