"""What the client raises."""

from collections.abc import Mapping
from typing import Any

import httpx


class MusterError(Exception):
    """The base of the others."""


class UnreachableError(MusterError):
    """No answer came, however often it was asked for."""


class ApiError(MusterError):
    """The server refused. `field` names the part of the request that is at fault, if one is."""

    def __init__(self, error: Mapping[str, Any]) -> None:
        super().__init__(error)
        self.code: int = error["code"]
        self.status: str = error["status"]
        self.message: str = error["message"]
        details = error.get("details")
        self.field: str | None = details[0]["field"] if details else None

    def __str__(self) -> str:
        return f"{self.message} ({self.code} {self.status})"


def error_of(response: httpx.Response) -> ApiError:
    """Reads a refusal, which may be a proxy's page and not the server's JSON."""
    try:
        return ApiError(response.json()["error"])
    except (ValueError, KeyError, TypeError):
        message = response.text[:200] or response.reason_phrase
        return ApiError({"code": response.status_code, "status": "UNKNOWN", "message": message})
