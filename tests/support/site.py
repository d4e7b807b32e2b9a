"""The site of `llgym serve`, on a free port of this machine."""

import contextlib
import socket
import threading

import uvicorn

from llgym.web.app import site


@contextlib.contextmanager
def served(folder, **options):
    app = site(folder, **{"practise": False} | options)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
