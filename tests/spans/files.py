"""Small simulated exports."""

import io
import zipfile

import pandas as pd

TEXT = "The bus is late. Fares went up again.\nI like the new seats."
MARKED = [("ana", 0, 16, "time"), ("ana", 17, 37, "cost"), ("luis", 0, 10, "time"), ("luis", 17, 37, "time")]
MARKED += [("luis", 38, 59, "comfort")]


def table(rows=MARKED, document="d1"):
    return pd.DataFrame(rows, columns=["coder", "start", "end", "code"]).assign(document=document)


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        for name, content in files.items():
            opened.writestr(name, content)
    return archive.getvalue()


def brat(rows=MARKED, text=TEXT, documents=("d1",)):
    files = {}
    for document in documents:
        for number, (coder, start, end, code) in enumerate(rows):
            stem = f"study/{coder}/{document}"
            files[f"{stem}.txt"] = text
            files[f"{stem}.ann"] = (
                files.get(f"{stem}.ann", "") + f"T{number}\t{code} {start} {end}\t{text[start:end]}\n"
            )
    return files


def qdpx(rows=MARKED, text=TEXT, path="internal://t.txt", more="", head="", origin="QualCoder"):
    users = "".join(f'<User guid="u-{name}" name="{name}"/>' for name in sorted({row[0] for row in rows}))
    selections = "".join(
        f'<PlainTextSelection startPosition="{start}" endPosition="{end}"><Coding creatingUser="u-{coder}">'
        f'<CodeRef targetGUID="c-{code}"/></Coding></PlainTextSelection>'
        for coder, start, end, code in rows
    )
    xml = f"""{head}<Project xmlns="urn:QDA-XML:project:1.0" origin="{origin}"><Users>{users}</Users><CodeBook><Codes>
        <Code guid="c-burden" name="burden"><Code guid="c-time" name="time"/><Code guid="c-cost" name="cost"/></Code>
        <Code guid="c-comfort" name="comfort"/></Codes></CodeBook>
        <Sources><TextSource name="d1" plainTextPath="{path}">{selections}</TextSource>{more}</Sources></Project>"""
    return zipped({"project.qde": xml, "Sources/t.txt": text})
