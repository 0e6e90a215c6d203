from pathlib import Path

import pytest

from truthdeck.core.errors import FileError
from truthdeck.core.files.decoding import decode

FILE = Path("log.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_is_read_and_written_back_as_it_was(encoding):
    raw = "client;amount\r\nŽilina 東京;1\r\n".encode(encoding)
    decoded = decode(raw, FILE)
    assert (decoded.text, decoded.newline) == ("client;amount\r\nŽilina 東京;1\r\n", "\r\n")
    assert decoded.encode(decoded.text, FILE) == raw


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "Müller;Bäckerei Süß"),
        ("cp1252", "Café;12 €"),
        ("cp1252", "Crème brûlée;Hôtel à Genève"),
        ("cp1252", "Muñoz;São Paulo"),
        ("cp1252", "Søren;Blåbær"),
        ("cp1252", "Tea;£12"),
        ("cp1252", "Rent;Jan–Mar"),
        ("cp1252", "Þórður;Reykjavík"),
        ("cp1254", "Şişli;Yılmaz Çağrı"),
        ("cp1253", "Αθήνα;Νίκος"),
        ("cp949", "서울 본사;김철수 회의비"),
        ("cp950", "台北市;陳大文"),
        ("cp1250", "Dvořák;Příjem na účet"),
        ("cp1250", "Kováč;Košice"),
        ("cp1250", "Ľubica;Nájomné za máj"),
        ("cp1250", "Łódź;Opłata miesięczna"),
        ("cp1251", "Иванов;Оплата"),
        ("cp932", "東京;会議"),
        ("cp932", "山田商事;打ち合わせ"),
        ("cp932", "ｶ)ﾔﾏﾀﾞ;振込"),
        ("gb18030", "北京分公司;项目会议"),
    ],
)
@pytest.mark.parametrize("plain_rows", [0, 300])
def test_legacy_encodings(encoding, words, plain_rows):
    text = "date;who;what\n" + "2025-01-02;Acme;Rent\n" * plain_rows + f"2025-01-03;{words}\n"
    assert decode(text.encode(encoding), FILE).text == text


def test_damaged_utf_8_is_not_taken_for_another_encoding():
    with pytest.raises(FileError) as caught:
        decode("Žilina\nKošice\n".encode() + b"\xff\n", FILE)
    assert (caught.value.line, caught.value.message) == (3, "is not valid UTF-8; save it as UTF-8")
