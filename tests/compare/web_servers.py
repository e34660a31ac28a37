"""A real nginx and a real Apache on loopback. `python run.py test` installs both."""

import http.client
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

TOOLS = Path(__file__).resolve().parents[2] / ".tools"
FOLDERS = [os.environ["PATH"], "/usr/sbin", TOOLS / "nginx/usr/sbin", TOOLS / "nginx/bin"]
MODULE_FOLDERS = ["/usr/lib/apache2/modules", "/usr/lib64/httpd/modules", "/usr/libexec/apache2"]

# Each serves its files, shows /a.html at /a too, and has one script for everything under /app/.
NGINX = """
daemon off; master_process off; pid {folder}/pid; error_log stderr warn;
events {{}}
http {{
    access_log off; client_body_temp_path t1; proxy_temp_path t2; fastcgi_temp_path t3;
    uwsgi_temp_path t4; scgi_temp_path t5;
    include {folder}/rules.conf;
    server {{
        listen 127.0.0.1:{port};
        root {folder}/www;
        if ($sitegrove_to) {{ return 301 $sitegrove_to; }}
        location / {{ try_files $uri $uri.html $uri/ =404; }}
        location /app/ {{ try_files $uri /index.php?page=1; }}
    }}
}}
"""
APACHE = """
Listen 127.0.0.1:{port}
ServerName 127.0.0.1
PidFile {folder}/pid
ErrorLog {folder}/log
DocumentRoot {folder}/www
{modules}
<Directory {folder}/www>
    AllowOverride All
    Options FollowSymLinks
</Directory>
"""
APACHE_SITE = b"""
RewriteCond %{DOCUMENT_ROOT}/$1.html -f
RewriteRule ^/?([^.]+)$ /$1.html [L]
RewriteRule ^/?app/ /index.php?page=1 [L]
"""


def program(*names):
    path = os.pathsep.join(map(str, FOLDERS))
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    assert found, f"{names[0]} is not installed. `python run.py test` installs it."
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(kind, folder, port):
    """Serve `folder/www` with `folder/rules.conf`. `kind` is nginx, apache or htaccess."""
    configuration = folder / "server.conf"
    if kind == "nginx":
        configuration.write_text(NGINX.format(folder=folder, port=port))
        command = [program("nginx"), "-e", "stderr", "-p", folder, "-c", configuration]
    else:
        command = [program("apache2", "httpd"), "-X", "-d", folder, "-f", configuration]
        built_in = subprocess.run([command[0], "-l"], capture_output=True, text=True).stdout
        modules = [
            f"LoadModule {name}_module {file}"
            for name in ("mpm_prefork", "unixd", "authz_core", "dir", "rewrite")
            for file in (Path(place, f"mod_{name}.so") for place in MODULE_FOLDERS)
            if file.exists() and f"{name.removeprefix('mpm_')}.c" not in built_in
        ]
        main = APACHE.format(folder=folder, port=port, modules="\n".join(modules)).encode()
        rules = (folder / "rules.conf").read_bytes() + APACHE_SITE
        # One process serves all, so no connection may hold it.
        configuration.write_bytes(main + b"KeepAlive Off\n" + rules * (kind == "apache"))
        (folder / "www/.htaccess").write_bytes(rules * (kind == "htaccess"))
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as server:
        try:
            while not _listens(port):
                assert server.poll() is None, server.stderr.read()
                time.sleep(0.02)
            yield
        finally:
            server.kill()
        assert b"[warn]" not in server.stderr.read()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def ask(port, target, host=None):
    """The status and the Location, as a path if it is on this server."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("GET", target, headers={"Host": host} if host else {})
    response = connection.getresponse()
    connection.close()
    return response.status, response.getheader("Location", "").removeprefix(
        f"http://127.0.0.1:{port}"
    )
