"""A private authority, and a certificate of it for 127.0.0.1 that servers and clients both use."""

import subprocess


def make_certificates(folder):
    """Writes ca.pem, other-ca.pem, own.pem and own.key."""

    def request(name, *options):
        command = [
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:P-256",
        ]
        command += [
            "-nodes",
            "-subj",
            f"/CN={name}",
            "-keyout",
            f"{name}.key",
            "-out",
            f"{name}.pem",
        ]
        subprocess.run([*command, *options], cwd=folder, check=True, capture_output=True)

    request("ca")
    request("other-ca")
    request("own", "-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "subjectAltName=IP:127.0.0.1")
    return folder
