"""Reports of the last minute, which the director saves when the box was wrong."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse

from companion.box.last_minute import reports_in
from companion.web.common.routes import Number
from companion.web.table import errands
from companion.web.table.link import TableLink
from companion.web.table.models import ReportView


def _view(report: Path) -> ReportView:
    return {"name": report.name, "bytes": report.stat().st_size}


def routes(table: TableLink, folder: Path) -> APIRouter:
    router = APIRouter(prefix="/reports")

    @router.get("")
    def listing() -> list[ReportView]:
        return [_view(report) for report in reversed(reports_in(folder))]

    @router.post("")
    async def save() -> ReportView:
        return _view(await table.call(errands.save_report))

    @router.get("/report-{number}.zip")
    def download(number: Number) -> Response:
        for report in reports_in(folder):
            if report.name == f"report-{number}.zip":
                return FileResponse(report, filename=report.name)
        raise HTTPException(404, "there is no such report")

    return router
