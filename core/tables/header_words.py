"""The words that headers and totals use, in the languages that exports most often come in.

Words are only hints: the values and the arithmetic between columns are checked as well.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from truthdeck.core.text import fold

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])(?!(?<=k)Wh)|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W_]+|[%#/]")
_SHORT = (
    "amt=amount bal=balance cd=code cnt=count cst=cost curr=currency disc=discount dur=duration "
    "elev=elevation ht=height mth=month nbr=number perc=percent prc=price qnty=quantity tot=total "
    "wt=weight yr=year"
)
_SHORT_FORMS = dict(pair.split("=") for pair in _SHORT.split())
_PART_WORDS = (
    "account addr address amount annual area avg balance bill billing birth body brain brand "
    "business cap capita card category city class client code company contact cost count country "
    "created credit currency customer date day deal debit delivery department description dew "
    "discount distance due duration each email employee end eur fee first full gross group height "
    "hire home hour hours id income invoice item job kg km last level life line list loan manager "
    "margin market max method min minutes mode month monthly name net no num number of order "
    "ordered paid payment pct per percent phone point postal price product profit purchase qty "
    "quantity rank rate rating region revenue room salary sale sales score seconds segment ship "
    "shipped shipping size sold source speed start state status stock store street supplier tax "
    "team temp time title total transaction type unit units usd user value vendor weight wind "
    "working year zip"
)
_PART = "|".join(sorted((*_PART_WORDS.split(), *_SHORT_FORMS), key=len, reverse=True))
_JOINED = re.compile(f"({_PART})({_PART})({_PART})?({_PART})?")
_LAST_DIGITS = re.compile(r"(?<=[a-z]{3})(?=\d+\b)")


@lru_cache(maxsize=4096)
def plain_words(name: str) -> str:
    """`unitPrice_(EUR)` as `unit price eur`."""
    return " ".join(_WORD.findall(fold(_HUMP.sub(" ", name))))


@lru_cache(maxsize=4096)
def full_words(name: str) -> str:
    """Plain words, with joined ones split and short ones written out: `UNITCST` is `unit cost`."""
    words: list[str] = []
    for word in _LAST_DIGITS.sub(" ", plain_words(name[:200])).split():
        joined = None if word in _PART_WORDS.split() else _JOINED.fullmatch(word)
        words += filter(None, joined.groups()) if joined else [word]
    return " ".join(_SHORT_FORMS.get(word, word) for word in words)


class Words:
    """Folded words. `*` stands for the rest of a compound or an inflection, `_` for a space."""

    def __init__(self, words: str) -> None:
        # Chinese, Japanese and Korean headers put no spaces between words.
        self._words = [f"*{word}*" if word[0] >= "\u3000" else word for word in words.split()]
        self._stems = [word.strip("*").replace("_", " ") for word in self._words]

    def _patterns(self, text: str) -> Iterator[str]:
        """A pattern for each word that may be in the text. Compiling them all would be slow."""
        for word, stem in zip(self._words, self._stems, strict=True):
            if stem in text:
                yield word.replace("*", r"\S*").replace("_", " ")

    def within(self, name: str) -> bool:
        text = full_words(name)
        return any(re.search(rf"(?<!\S){each}(?!\S)", text) for each in self._patterns(text))

    def whole(self, name: str) -> bool:
        text = full_words(name)
        return any(re.fullmatch(each, text) for each in self._patterns(text))

    def starts(self, name: str) -> bool:
        return self.whole(full_words(name).partition(" ")[0])

    def ends(self, name: str) -> bool:
        return self.whole(full_words(name).rpartition(" ")[2])


DATE = Words(
    "*date dates day dt when timestamp ts datetime epoch created* updated* modified posted booked "
    "*datum buchungstag valuta wertstellung fecha data den jour dia дата 日付 日時 年月日 日期 "
    "取引日"
)
SIDE_DATE = Words(
    "updated* modified due birth* born expir* value valuta* wert* exported ship* deliver* paid dob "
    "termination review* resolved closed merged viewed splatnost* fallig* 更新 response resolution"
)
LESSER_DATE = Words("created* expected scheduled planned required")
BIRTH = Words("birth* born dob geburt*")
START = Words(
    "start* begin* from in since von anfang* *beginn kommen od zaciat* zacat* prichod debut inicio "
    "inizio desde начал* 開始 开始 出勤"
)
END = Words(
    "end ended ends endtime enddate ende endzeit enddatum *ende stop* finish* to out until bis "
    "gehen do koniec konec konca konce odchod ukonc* fin fine fim termino hasta eind* оконч* конец "
    "終了 结束 退勤"
)
CLOCKED = Words(
    "start* begin* anfang* zaciat* zacat* inicio end ende stop* finish* koniec konec fin 開始 开始 "
    "出勤 終了 结束 退勤"
)
"""Words for a start or an end that mean a time of day, even in `開始時間` (start hours)."""
TIME = Words("time zeit uhrzeit cas heure hora ora время 時刻 at")
DURATION = Words(
    "duration* elapsed spent worked effort overtime *dauer arbeitszeit trvani* doba duree duracion "
    "duracao durata duur trwania odpracovan* длительность продолжительность 時間 期間 工数 时长"
)
TIMED = Words("moving_time active_time idle_time total_time talk_time play_time watch_time")
TIMED_IF_CLOCK = Words("length pace lap split runtime playtime")
"""Headers under which `12:31` is a duration, and not a time of day."""
BREAK = Words("break breaks lunch pause* prestavk* pauza pausa перерыв 休憩")
HOURS = Words("hours hrs h *stunden std hodin* hod heures horas ore uren godzin* часы часов 小时")
MINUTES = Words("minutes mins minuten minut minuty minutos minuti минуты минут 分钟")
SECONDS = Words("seconds secs sec sekund* secondes segundos секунды секунд 秒")
MILLISECONDS = Words("ms millis*")

MONEY = Words(
    "amount* total* subtotal sum cost* revenue sales income expense* fee* tax vat profit net gross "
    "value debit credit paid pay salary spend budget *betrag umsatz summe *kosten soll haben "
    "gebuhr* brutto netto suma ciastka castka celkem spolu trzb* montant importe importo valor "
    "bedrag kwota сумма 金額 売上 金额 合計"
)
QUANTITY = Words(
    "quantity qty units count pieces pcs items sold number_of no_of num_of km miles distance stock "
    "inventory on_hand *bestand weight kg kwh views visits clicks steps menge anzahl stuck pocet "
    "mnozstv* ks quantite cantidad quantita aantal ilosc количество 数量 個数 件数"
)
RATE = Words(
    "rate rates per % *percent percent* pct ratio unit_price unit_cost unitprice hourly average "
    "avg mean median balance temperature humidity pressure age score rating rank lat latitude lon "
    "lng longitude satz *stundensatz *tagessatz *steuersatz zinssatz *kurs stundenlohn einzelpreis "
    "stuckpreis prozent *saldo kontostand sadzba sazba kurz zostatok zustatek cumulative "
    "running_total running_sum ytd maximum minimum highest lowest max bmi bpm pulse pace height "
    "altitude elevation width depth diameter radius thickness ages *score scores ranking position "
    "place seed gpa odds probability density expectancy life_exp percentile market_share growth "
    "efficiency mpg mph velocity wind ph magnitude celsius fahrenheit dew visibility coord* each "
    "unit_amount unit_value alter edad eta vek wiek temperatur* teplota bewertung hodnocen* "
    "hodnoten* rang porcentaje pourcent* procent* percentual* возраст температура рейтинг 年齢 "
    "年龄 気温 温度 湿度 評価 順位 緯度 経度 身長 体重 cpc cpm ctr roi aov msrp jednotkov* koers "
    "egyenleg bakiye taux tarif* solde tasa stawka ставка остаток 単価 時給 残高 率 /_h /_hr "
    "/_hour /_std* /_hod* /_s /_min /_day /_tag /_den /_night /_km /_mi /_mile /_l /_kg /_m2 /_kwh "
    "/_unit /_item /_piece /_pc* /_ks /_stk /_stuck /_mj /_share /_person *temp *speed *factor rpm "
    "horsepower wheelbase engine_size *legroom leg_room seat_room luggage_room index displacement "
    "acceleration db loudness tenure adr"
)
COUNT = Words(
    "quantity qty units pieces pcs items sold stock inventory on_hand *bestand menge anzahl stuck "
    "pocet mnozstv* ks quantite cantidad quantita aantal ilosc количество 数量 個数"
)
"""Quantities beside which a price is for one unit."""
SCALE = Words("stars star satisfaction survey review grade mark quality mood nps csat ratings")
"""Ratings, where no value is above ten."""
SIZE = Words("weight mass length gewicht poids peso hmotnost vaha")
BODY = Words("body height width depth bmi age fat waist sex horsepower")
"""Columns beside which a size describes one body or object, and is not an amount."""
PERCENT = Words("% percent* pct prozent procent* porcentaje pourcent*")
UNITLESS = Words(
    "age rating *score rank lat latitude lon lng longitude exchange_rate *kurs ratio *factor"
)
"""Numbers that are not in the currency of their row."""
ADDS_UP = Words(
    "balance_due due_balance outstanding_balance balance_outstanding open_balance unpaid_balance "
    "balance_owed rating_count score_count"
)
"""Amounts and counts, despite a word that suggests a rate."""
PRICE = Words("price* *preis cena prix precio prezzo preco prijs цена 価格 单价")
TOTAL_PRICE = Words("total extended line gesamt* celk* spolu")
QUOTED = Words("symbol ticker isin close")
"""Headers that mark a table of share prices."""
QUOTE = Words("open high low close adj_close last bid ask")
FRACTION = Words("discount margin share probability rabatt zlava sleva")
ID = Words(
    "id pk fk ssn uuid guid key no nr num *number # zip postal phone tel mobile fax iban bic ref "
    "reference sku ean isbn index idx row *nummer *referenz *referentie blz plz cislo kod psc ico "
    "symbol version vs numero codigo номер код 番号 コード 编号 *code rownames"
)
NUMBERED = Words(
    "invoice order ticket issue account card receipt transaction release port konto rechnung beleg "
    "faktura *ucet objednavka gegenkonto flight"
)
LABEL = Words(
    "project client customer category name type status group team user employee product store "
    "region department task activity priority level *class subject participant grade room year "
    "month week quarter season model tier advisor major manager supervisor classroom weekday day "
    "hour projekt kunde kategori* klient zakaznik jahr monat woche kw rok mesiac mesic tyzden "
    "tyden annee mois ano mes год месяц via country state county district zone gender sex race "
    "education channel cluster segment stage method weather agent company vendor supplier minute"
)
VARIANT = Words(
    "size model type variant option tier plan pack package interval timeframe term tenor window "
    "frequency granularity bucket"
)
YEAR = Words("year jahr rok annee ano anno jaar год 年")
IN_A_YEAR = Words(
    "year jahr rok annee ano anno jaar год 年 fy season vintage since date founded foundation "
    "open* established built creat* elected born birth release* publi* join* launch* start* end* "
    "years"
)
"""Headers under which a number from 1000 to 2100 is a year."""
MONTH = Words("month monat mesiac mesic mois mes mese maand месяц 月")
DAY = Words("day day_of_month date_of_month tag den jour dia giorno dag день 日")
LONG_UNITS = Words("day days week weeks month months year years tag tage dni dny jours dias 日数")
BRIEF = Words("track song artist album call caller lap split pace video episode clip runner")
"""Columns beside which `3:45` is minutes and seconds."""
PROSE = Words(
    "note notes description desc comment* memo details remarks message annotation text "
    "beschreibung bemerkung* notiz* kommentar verwendungszweck popis poznamk* sprava zprava "
    "descripcion descricao libelle opis описание комментарий 備考 メモ 説明 摘要 内容"
)
TAGS = Words("tags labels keywords schlagworte schlagworter stitky znacky etiquet* теги タグ")
CURRENCY = Words("currency ccy *wahrung waehrung mena devise moneda moeda waluta валюта 通貨")
PERSON = Words("user customer client employee member patient student account")
PERIOD = Words("year quarter month week day period season")
UNIT = Words("unit units uom einheit jednotka mj unite unidad 単位")
NAME = Words("name title label nazov nazev meno jmeno nom nombre nome naam bezeichnung 名前 名称")

TOTAL = Words(
    "total totals subtotal* sub_total sum grand_total overall average *summe gesamt* insgesamt "
    "spolu celkem celkom sucet soucet medzisucet mezisoucet totale totaal totalt totaux razem suma "
    "summa yhteensa osszesen toplam i_alt ukupno skupaj итого всего 合計 小計 総計 合计 总计 小计 "
    "합계"
)
BALANCE = Words(
    "closing_balance ending_balance final_balance new_balance opening_balance beginning_balance "
    "starting_balance balance *saldo *kontostand zostatok zustatek solde остаток 残高"
)
STATED_BALANCE = Words(
    "closing_balance ending_balance final_balance opening_balance beginning_balance "
    "starting_balance *saldo *kontostand alter_kontostand neuer_kontostand *_zostatok *_zustatek"
)


def is_header_word(text: str) -> bool:
    kinds = (DATE, START, END, DURATION, HOURS, MONEY, QUANTITY, RATE, PRICE, ID, LABEL, PROSE)
    return any(words.within(text) for words in kinds)
