"""Small PDF and Word files written from their parts, and the reading of any such content."""

import zipfile
from io import BytesIO

from ontoloom import read

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="urn:mc"'
SCAN = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def loaded(folder, content, name):
    """The documents of a file with this content, and the messages of its errors."""
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    errors = []
    return list(read(folder / name, on_error=errors.append)), [str(error) for error in errors]


def text_of(folder, content, name):
    (document,), errors = loaded(folder, content, name)
    assert not errors
    return document.text


def at(x, y, text, size=10):
    """In Courier, whose letters are 0.6 of its size wide. `y` is measured from the top of the page."""
    return f"BT /F {size} Tf {x} {800 - y} Td <{text.encode('cp1252').hex()}> Tj ET"


def block(x, y, lines, size=10):
    return [at(x, y + 1.2 * size * number, line, size) for number, line in enumerate(lines)]


def pdf(*pages, trailer=""):
    """Each page is a list of drawing commands."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 600 800] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>",
    ]
    for content in map("\n".join, pages):
        page = f"/Parent 2 0 R /Resources << /Font << /F 3 0 R >> >> /Contents {len(objects) + 2} 0 R"
        objects += [f"<< /Type /Page {page} >>", f"<< /Length {len(content)} >>\nstream\n{content}\nendstream"]
    text, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    ending = f"trailer\n<< /Root 1 0 R /Size {len(objects) + 1} {trailer} >>\nstartxref\n{len(text)}\n%%EOF"
    return (text + index + ending).encode()


def zipped(parts):
    content = BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def docx(body, footnotes=""):
    return zipped(
        {
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/footnotes.xml": f"<w:footnotes {WORD}>{footnotes}</w:footnotes>",
        }
    )
