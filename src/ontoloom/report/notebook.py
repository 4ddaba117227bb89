"""Pictures for a notebook. Each is a page of its own in a frame, so its styles and the notebook's stay apart."""

from html import escape

from ontoloom.core.document import Document
from ontoloom.core.schema import Schema
from ontoloom.report.front_end import front_end


def document_picture(document: Document) -> str:
    labelled = Document(document.text, document.id, document.entities, document.relations, document.relation_types)
    return _framed("Document", {"document": labelled})


def schema_picture(schema: Schema) -> str:
    return _framed("Schema", {"schema": schema})


def _framed(title: str, data: object) -> str:
    page = escape(front_end("notebook", title, data))
    return f'<iframe title="{title}" srcdoc="{page}" style="width: 100%; height: 24rem; border: 0"></iframe>'
