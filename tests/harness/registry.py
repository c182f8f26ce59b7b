"""A loopback stand-in for a Schema Registry: the few calls of its published API that are needed."""

import base64
import json
import re
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


class Registry(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.schemas = []
        self.subjects = {}
        self.outage = None  # A status to answer with.
        self.login = None  # As "user:password".
        # A real registry hands out .proto text, whatever was registered. By its base64 form.
        self.proto_texts = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def register(self, subject, schema):
        versions = self.subjects.setdefault(subject, [])
        for known in versions:
            if known["schema"] == schema["schema"]:
                return known
        own = {"id": len(self.schemas) + 1, "guid": str(uuid.uuid4())}
        self.schemas.append(schema | own | {"subject": subject, "version": len(versions) + 1})
        versions.append(self.schemas[-1])
        return versions[-1]

    def find(self, path):
        if found := re.fullmatch(r"/schemas/(id|guid)s/(.+)", path):
            return next((s for s in self.schemas if str(s[found[1]]) == found[2]), None)
        if found := re.fullmatch(r"/subjects/(.+)/versions/(\d+)", path):
            return self.subjects[unquote(found[1])][int(found[2]) - 1]
        return None


class Handler(BaseHTTPRequestHandler):
    def answer(self, status, document):
        self.send_response(status)
        self.send_header("Content-Type", "application/vnd.schemaregistry.v1+json")
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def do_POST(self):
        subject = unquote(urlsplit(self.path).path.split("/")[2])
        schema = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.answer(200, self.server.register(subject, schema))

    def do_GET(self):
        registry = self.server
        login = registry.login and "Basic " + base64.b64encode(registry.login.encode()).decode()
        if registry.outage or self.headers["Authorization"] != login:
            return self.answer(registry.outage or 401, {"message": "no"})
        if schema := registry.find(urlsplit(self.path).path):
            text = registry.proto_texts.get(schema["schema"], schema["schema"])
            return self.answer(200, schema | {"schema": text})
        return self.answer(404, {"error_code": 40403, "message": "Schema not found"})

    def log_message(self, *_):
        pass
