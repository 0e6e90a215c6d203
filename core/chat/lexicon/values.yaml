# Labels that mean the same. A word stands for another of its line only where the table lacks it.
# `in` and `out` also tell income from spending in a table whose amounts are all positive.
in: income, incomes, credit, inflow, incoming, príjem, příjem, einnahme, einnahmen, haben, gutschrift, 収入, 入金
out: expense, expenses, debit, outflow, outgoing, výdaj, výdavok, výdavky, ausgabe, ausgaben, soll, 支出, 出金
yes: yes, y, true, t, 1, x, ja, áno, ano, oui, sí, sim, はい
no: no, n, false, f, 0, nein, nie, ne, non, não, いいえ

male: male, males, man, men, m
female: female, females, woman, women, f
closed: closed, resolved, solved, done, completed, complete, finished, fixed, uzavreté, uzavretý, uzavřeno, uzavřený, vyriešené, vyřešeno, geschlossen, erledigt, gelöst, cerrado, fermé, 完了, 解決済み
open: open, backlog, outstanding, otvorené, otvorený, otevřeno, otevřený, offen, abierto, ouvert, 未対応, オープン
cancelled: cancelled, canceled, zrušené, zrušeno, storniert, cancelado, annulé, キャンセル
urgent: urgent, critical, urgentné, urgentní, naliehavé, dringend, kritisch, urgente, 緊急
high: high, vysoká, hoch, alta, haute, 高
medium: medium, normal, stredná, střední, mittel, media, moyenne, 中
low: low, nízka, nízká, niedrig, baja, basse, 低
north: north, northern, sever, nord, norden, norte, 北
south: south, southern, juh, jih, süd, süden, sur, sud, 南
east: east, eastern, východ, ost, osten, 東
west: west, western, západ, westen, oeste, ouest, 西
meeting: meeting, meetings, stretnutie, stretnutia, porada, porady, schůzka, schůzky, besprechung, besprechungen, reunión, réunion, 会議, ミーティング, 打ち合わせ
development: development, dev, coding, programming, vývoj, programovanie, programování, entwicklung, desarrollo, développement, 開発
testing: testing, qa, testovanie, testování, tests, テスト
design: design, dizajn, gestaltung, diseño, 設計, デザイン
groceries: groceries, potraviny, lebensmittel, supermercado, 食料品, 食費
rent: rent, nájom, nájem, nájomné, nájemné, miete, alquiler, loyer, 家賃
salary: salary, wages, paycheck, mzda, výplata, plat, gehalt, lohn, salario, salaire, 給与, 給料
travel: travel, trips, cestovanie, cestování, cestovné, reisen, reise, viajes, voyages, 旅費, 旅行
transport: transport, transportation, doprava, verkehr, transporte, 交通費
dining: dining, restaurants, restaurant, eating out, reštaurácie, restaurace, 外食
insurance: insurance, poistenie, pojištění, versicherung, seguro, assurance, 保険
card: card, karta, karte, tarjeta, carte, カード
cash: cash, hotovosť, hotovost, bar, efectivo, 現金
fuel: fuel, petrol, gasoline, palivo, benzín, pohonné hmoty, tanken, ガソリン, 燃料
utilities: utilities, energie, nebenkosten, 光熱費
health: health, healthcare, zdravie, zdraví, gesundheit, 医療費
entertainment: entertainment, zábava, zábavu, unterhaltung, 娯楽
clothing: clothing, clothes, oblečenie, oblečení, kleidung, 衣服
subscriptions: subscriptions, predplatné, předplatné, abos, サブスク
food: food, jedlo, jídlo, essen, 食費
research: research, výskum, výzkum, recherche, 調査
support: support, podpora, podporu, サポート
documentation: documentation, docs, dokumentácia, dokumentace, dokumentation, ドキュメント
refund: refund, refunds, refunded, vratka, vratky, erstattung, 返金
