"""The words by which statements name amounts, their direction and their status."""

from truthdeck.core.tables.header_words import Words

AMOUNT = Words(
    "*amount *betrag umsatz bedrag montant importe importo valor kwota castka ciastka suma belopp "
    "beløb beløp maara osszeg tutar сумма 金額 金额 금액"
)
MAYBE_AMOUNT = Words("value total sum net gross netto brutto")
"""Amounts of money only beside a currency, a balance or a payee."""
PAYEE = Words("payee merchant counterparty beneficiary empfanger* begunstigter")
FEE = Words("fee fees commission tax vat tip shipping discount gebuhr* frais poplat* 手数料")
FOREIGN = Words("original* foreign target local converted refunded ursprung* fremd*")

OUT = Words(
    "debit debits debet debited dr db dbit withdrawal withdrawals withdrawn out outflow outgoing "
    "expense expenses spent spending sent soll ausgabe ausgaben ausgang belastung af cargo cargos "
    "debito addebit* uscit* vydaj* vydej wydatek uttag расход списание 支出 出金 引出 支払 출금"
)
IN = Words(
    "credit credits credited cr crdt deposit deposits in inflow incoming income received haben "
    "einnahme einnahmen eingang gutschrift bij abono abonos credito accredit* entrat* prijem "
    "przychod insattning доход приход 収入 收入 入金 預入 預り 입금"
)
OUT_KINDS = Words("purchase purchases fee fees atm pos")
IN_KINDS = Words("refund salary")
DIRECTION = Words("direction richtung smer")
OUT_AND_IN_LETTERS = (("s", "h"), ("d", "c"), ("o", "i"), ("-", "+"))
NEITHER = Words("transfer* neutral adjustment umbuchung prevod 振替")
EXPENSE = Words("expense expenses")
"""Beside this label, a `Transfer out` is between the user's own accounts."""
CARDS = Words("debit credit")
PAYMENT_METHOD = Words("method payment card paid tender funding")
"""Headers under which `debit` and `credit` are kinds of card."""

CARD_REPAYMENT = Words(
    "thank_you thankyou autopay auto_pay payments_and_credits kartenabrechnung "
    "ausgleich_kreditkarte* paiement_merci"
)
PAYMENT = Words("payment pymt pmt")
INCOME = Words(
    "salary payroll wages deposit topup top_up gehalt lohn salaire salaris nomina stipendio mzda "
    "vyplata 給料 給与"
)

STATUS = Words("*status state result stav statut estado stato статус 状態 状态")
VOID = Words(
    "reverted reversed declined denied rejected failed cancelled canceled void voided refunded "
    "deleted storniert abgelehnt fehlgeschlagen annule* refuse* cancelad* rechazad* annullat* "
    "zrusen* zamietnut* zamitnut* geannuleerd отменен* отклонен* 取消 关闭 失败"
)

MINOR_UNITS = {
    100: Words("cents cent pence minor"),
    1000: Words("milliunits millis"),
    1_000_000: Words("micros"),
}
