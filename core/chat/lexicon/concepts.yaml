# What columns are commonly about, so that a question and a header need not share a word or a
# language. `*` ends a stem.
#   of:     the kind of column that can have the concept: number, label or date; or `rows`, for
#           what a table's name says that it lists
#   names:  words for the column itself, in headers and questions alike
#   headers: words that mark a column, but are too narrow to stand for another such column
#   asked:  words that a question may use for it, but that mark no column
#   hints:  words that point to the column when the question names no other
#   rows:   words for the rows of a table that has such a column

duration:
  of: number
  names: >
    hours, hour, hrs, time, duration, how long, effort, workload, amount of time, amount of hours,
    amount of work, man hours, working hours, work hours, working time, work time, hodin*, čas, času, trvan*,
    doba, ako dlho, jak dlouho, stunde*, dauer, zeit, arbeitszeit, arbeitsstunden, wie lange, heures, durée,
    horas, duración, duração, ore, durata, uren, duur, godziny, czas, 時間, 作業時間, 工数, 稼働時間, 労働時間, 勤務時間, 所要時間,
    dĺžk*, délk*
  hints: >
    attention, work, worked, working, works, log, logged, logging, track, tracked, spend, spent, spends,
    spending, clock, clocked, book, booked, put in, devote, devoted, dedicate, dedicated, invest, invested,
    sink, sank, sunk, burn, burned, burnt, suck, sucked, swallow, swallowed, soak, soaked, chew, chewed,
    gobbled, hog, hogged, hogging, consume, consumes, eaten, punch, punched, grind, ate, eat, eats, eating,
    consumed, lasted, lasting, long, size, to resolve, to close, to solve, to fix, odprac*, odrob*, pracov*,
    prác*, robil*, dělal*, strávil*, natrackov*, zapísal*, vykázal*, trabaj*, travaill*, gearbeitet, arbeit,
    verbracht, erfasst, gebucht, 働, 作業, 稼働, 仕事, 勤務, nadělal*, narobil*, makal*, odmakal*, 使った, 費やし, 費やした, trval*
  rows: >
    sessions, session, logs, time entries, time entry, timesheets, stint, stints, shifts, shift, blocks,
    intervals, interval, stretch, stretches, worklogs, time logs, time records
wait:
  of: number
  headers: resolution, response, reply time, wait, waiting, lead time, turnaround, delay, latency, lösungszeit, reaktionszeit, riešenia, řešení, 解決時間
money:
  of: number
  names: >
    amount, money, value, total, sum, net, line total, total price, subtotal, suma, sumu, čiastk*, částk*,
    peňaz*, peněz, peníze, objem, celkem, spolu, betrag, beträge, geld, summe, gesamt, wert, montant, importe, monto,
    valor, importo, bedrag, kwota, 金額, 合計, お金
  headers: actual, actuals, fare, fee, gift, donation, bill
  hints: size, worth, expensive, costly
  rows: >
    transactions, transaction, payments, payment, bookings, booking, movements, txns,
    transakc*, platb*, platieb, plateb, buchung, buchungen, transaktion*, zahlung*, 取引
revenue:
  of: number
  names: >
    revenue, revenues, sales, turnover, takings, earnings, income, inflow, inflows, money in, credit, credits,
    tržb*, tržieb, tržeb, obrat*, príjem, príjm*, příjem, příjm*, výnos*, predaj, predaje, prodej, prodeje,
    umsatz, umsätze, erlös*, einnahme*, einkommen, haben, eingang, chiffre d'affaires, ventes, ventas, ingresos,
    vendas, receita, fatturato, omzet, przychód, 売上, 売り上げ, 売上高, 収入, 入金, 収益, top line
  hints: >
    pay me, paid me, pays me, pay us, paid us, pays us, send me, sent me, earn, earned, earns, earning, make,
    made, sell, sold, sells, selling, seller, sellers, bring in, brought in, brings in, took in, take in,
    pull in, pulled in, rake in, raked in, receive, received, came in, come in, comes in, coming in, incoming,
    got paid, get paid, billed, gross, grossed, netted, collect, collected, invoice, invoiced,
    charge, charged, zarob*, vyděl*, utrž*, predal*, prodal*, prišlo, přišlo, dostal*, verdient, eingenommen,
    verkauft, umgesetzt, erhalten, bekommen, 稼, 売れ, 売っ, turn over, turned over, how's business, how is business,
    how was business, predáva*, prodáva*, inkasoval*, もらい, もらっ, 受け取, was i paid, were we paid, was i last paid,
    were we last paid, last get paid
  headers: paid in
  rows: sales, sale, deposits, deposit, credits
cost:
  of: number
  names: >
    cost, costs, expense, expenses, expenditure, spending, spend, outgoings, outflow, outflows, money out,
    debit, debits, withdrawal, withdrawals, náklad*, výdav*, výdaj*, útrat*, kosten, ausgabe, ausgaben, soll, ausgang, dépenses, coût,
    gastos, coste, spese, uitgaven, wydatki, 支出, 費用, 出金, 経費, 出費, コスト
  hints: >
    spend, spent, spends, spending, pay, paid, pays, paying, cost, costing, drop, dropped, fork out, forked out,
    shell, hand, handed, lay out, laid out, outlay, run us, ran us, set us back, set me back, burn, burned,
    burnt, blow, blew, blown, splurge, splurged, shell out, shelled out, buy, bought, buys, went out, go out,
    going out, outgoing, charged, minul, minula, minuli, míňam, utrat*, utrác*, zaplat*, platil*, stál*, gast*,
    dépens*, ausgegeben, bezahlt, gezahlt, gekostet, 使っ, 使い, 払, 支払, cough up, coughed up, splash out,
    splashed out, part with, parted with, míňa*, platím*, nakúpil*, nakoupil*, vydal*, stojí, 買っ, 使った,
    forking out, shelling out, left my account, left the account, left our account, odišlo, odešlo
  headers: paid out, spent
  asked: bill, bills
  rows: expenses, expense, purchases, purchase, charges, charge, debits, withdrawals, nákup*, einkauf, einkäufe, ausgabe, 買い物
energy:
  of: number
  names: kwh, mwh, energy, electricity, power, consumption, usage, spotreb*, spotřeb*, verbrauch
traffic:
  of: number
  names: visits, traffic, hits, views, page views, pageviews
distance:
  of: number
  names: distance, how far, km, kilometres, kilometers, miles, mileage, vzdialenos*, vzdálenos*, strecke, distanz, 距離
  rows: trips, trip, rides, ride, journeys, journey, workouts, workout
  hints: drive, drove, driven, travel, travelled, traveled, cover, covered
weight:
  of: number
  headers: mass
  names: weight, how heavy, kg, kgs, kilo, kilos, kilograms, hmotnos*, váh*, kíl, kil, gewicht, poids, peso, 重量, 重さ, キロ
  hints: weigh, weighs, weighed, weighing, haul, hauled, heavy
calories:
  of: number
  names: calories, kcal, kalóri*, kalorien, カロリー
  hints: burn, burned, burnt, spálil*, verbrannt
profit:
  of: number
  names: profit, profits, zisk*, gewinn, bénéfice, beneficio, lucro, winst, zysk, 利益
  hints: profitable
quantity:
  of: number
  asked: unit
  names: >
    quantity, quantities, qty, units, pieces, pcs, items, volume, units sold, copies, množstv*, kus*, ks, počet, menge, stück*, anzahl,
    quantité, cantidad, unidades, quantidade, quantità, aantal, ilość, 数量, 個数, 販売数, 何個
  hints: >
    sell, sold, sells, selling, seller, sellers, ship, shipped, ordered, buy, bought, move, moved, shift,
    shifted, went out, go out, predal*, prodal*, vend*, verkauft, 売れ, 売っ, 販売, predáva*, prodáva*
  rows: orders, order, sales, sale, deals, deal, purchases, purchase, objednáv*, bestellung*, 注文
price:
  of: number
  names: price, prices, unit price, rate, hourly rate, cena, ceny, cenu, sadzb*, sazb*, preis, einzelpreis, stückpreis, prix, precio, preço, prezzo, prijs, 単価, 価格
balance:
  of: number
  names: balance, zostatok, zůstatek, saldo, kontostand, solde, 残高
rating:
  of: number
  names: rating, ratings, score, scores, stars, star, satisfaction, csat, hodnoten*, hodnocen*, bewertung, 評価
  hints: rated, scored, satisfied
age:
  of: number
  names: age, ages, how old
  hints: old, olds, aged
length:
  of: number
  names: length, how long
  headers: height
pay:
  of: number
  names: salary, salaries, wage, wages, pay
  hints: paid, make, makes, earn, earns, earned, earning, earner, earners

sex:
  of: label
  names: sex, gender
origin:
  of: label
  headers: from, origin, source, start, pickup, departure, home
  hints: start, started, starts, leave, left
destination:
  of: label
  headers: to, dest, end, stop, dropoff, arrival, away
  names: destination, destinations
  hints: end, ended, ends
person:
  of: label
  headers: who
  names: >
    person, people, name, first name, full name, user, users, employee, employees, member, members, team member, team members, staff, worker, workers,
    colleague, colleagues, teammate, assignee, assigned to, assigned, owner, agent, agents, rep, reps, sales rep, salesperson, salespeople,
    salesman, seller, technician, engineer, consultant, developer, developers, handler, osob*, ľudí, ľudia, lidí, lidé, používateľ*, uživatel*,
    zamestnan*, zaměstnan*, pracovník*, predajc*, prodejc*, obchodník*, riešiteľ*, řešitel*, benutzer, mitarbeiter*, bearbeiter,
    verkäufer, utilisateur, vendeur, usuario, empleado, vendedor, utente, gebruiker, 担当者, 担当, ユーザー, 社員, メンバー
approver:
  of: label
  names: approver, approvers, approved by, reviewer, reviewers, reviewed by, schvaľovateľ*, schvalovatel*, 承認者
  asked: who approved, who rejected, who reviewed
customer:
  of: label
  names: >
    customer, customers, client, clients, buyer, buyers, account, accounts, company, companies, organisation, organization,
    zákazní*, klient*, odberateľ*, odběratel*, firm*, kunde, kunden, cliente, clientes, klant, 顧客, 取引先, クライアント, 得意先, お客様
payee:
  of: label
  names: >
    payee, payees, merchant, merchants, vendor, vendors, supplier, suppliers, recipient, recipients,
    counterparty, beneficiary, retailer, partner, príjemc*, příjemc*, protistran*, dodávateľ*, dodavatel*, empfänger,
    zahlungsempfänger, auftraggeber, begünstigter, händler, bénéficiaire, beneficiario, comercio, 支払先
  asked: shop, shops, store, stores, place, places, obchod, obchode, obchodu, 店, 店舗
store:
  of: label
  names: shop, shops, store, stores, branch, branches, outlet, outlets, predajň*, prodejn*, pobočk*, filiale*, magasin, tienda, 店, 店舗
method:
  of: label
  names: method, methods, payment method, payment methods, payment type, paid by, paid with, zahlungsart, 支払方法
project:
  of: label
  names: project, projects, job, jobs, projekt*, zákazk*, zakázk*, projet, projets, proyecto, proyectos, projeto, progetto, プロジェクト, 案件
task:
  of: label
  names: >
    task, tasks, activity, activities, kind of work, type of work, sort of work, úloh*, úkol*, činnos*, aktivit*, aufgabe*, tätigkeit*,
    tâche, tarea, actividad, attività, taak, タスク, 作業内容
category:
  of: label
  names: >
    category, categories, type, types, kind, kinds, kategóri*, typ, typu, typy, druh, druhu, kategorie*, art, catégorie, catégories, categoría, categorías,
    categoria, categorie, kategoria, カテゴリ, カテゴリー, 分類, 種類, 種別, 費目
product:
  of: label
  names: >
    product, products, item, items, article, articles, goods, sku, produkt*, tovar*, zboží, výrob*, artikel, produit, produits, producto, productos,
    produto, prodotto, 商品, 製品, 品目, 商品名
  rows: orders, order, sales, sale, deals, deal, objednáv*, bestellung*, 注文
region:
  of: label
  names: region, regions, area, areas, territory, territories, market, markets, regió*, kraj, kraja, kraje, oblas*, gebiet, région, regione, regio, 地域, エリア, 地区
country:
  of: label
  names: country, countries, nation, krajin*, země, zemí, štát, land, länder, pays, país, paese, 国
city:
  of: label
  names: city, cities, town, towns, mesto, mesta, město, města, stadt, ort, ville, ciudad, città, 都市
channel:
  of: label
  names: channel, channels, sales channel, kanál*, vertriebskanal, canal, チャネル
team:
  of: label
  names: team, teams, department, departments, dept, queue, tím, tímu, tým, týmu, oddelen*, oddělen*, abteilung, équipe, equipo, チーム, 部署
status:
  of: label
  names: status, statuses, state, stage, stav, stavu, zustand, statut, état, estado, stato, ステータス, 状態
priority:
  of: label
  names: priority, priorities, prio, severity, urgency, priorit*, dringlichkeit, prioridad, 優先度
  rows: tickets, ticket, issues, issue, cases, case, requests, request, tiket*, požiadav*, požadav*, anfrage*, チケット, 問い合わせ
tag:
  of: label
  names: tag, tags, tagged, label, labels, štít*, schlagwort, étiquette, etiqueta, タグ
billable:
  of: label
  names: billable, bill, billed, chargeable, fakturovateľn*, fakturovateln*, abrechenbar*, facturable, 請求可能
description:
  of: label
  names: >
    description, descriptions, note, notes, memo, comment, comments, subject, title, details, popis*, poznámk*, beschreibung,
    verwendungszweck, notiz, betreff, descripción, descrizione, omschrijving, 説明, 摘要, メモ, 内容, 件名

date:
  of: date
  names: date, dates, dátum*, datum, buchungstag, fecha, data, 日付
created:
  of: date
  names: >
    created, opened, file, files, filed, raise, raised, submit, submitted, send, sent, sent in, send in, create, report, receive, place, issued, added, prišl*, přišl*, reported, placed, logged, received, came in, come in, vytvor*, vytvoř*,
    založen*, erstellt, eröffnet, créé, creado, 作成, 作成日, 起票
closed:
  of: date
  names: >
    closed, close, resolved, resolve, solved, solve, completed, finished, fixed, uzavr*, uzavř*, vyrieš*, vyřeš*, geschlossen,
    gelöst, erledigt, fermé, cerrado, 完了, 完了日, 解決

call:
  of: rows
  names: call, calls, hovor*, telefonát*, anruf*, llamadas, appels, 通話, 電話, コール
delivery:
  of: rows
  names: delivery, deliveries, shipment, shipments, dodáv*, zásiel*, zásil*, lieferung*, 配達, 配送, 納品, 出荷
invoice:
  of: rows
  names: invoice, invoices, faktúr*, rechnung*, facturas, factures, 請求書
order:
  of: rows
  names: order, orders, objednáv*, bestellung*, pedidos, commandes, 注文, 受注
ticket:
  of: rows
  names: ticket, tickets, issue, issues, tiket*, požiadav*, požadav*, チケット, 問い合わせ
visit:
  of: rows
  names: visit, visits, appointment, appointments, návštev*, besuch*, 訪問, 来店, 診察
booking:
  of: rows
  names: booking, bookings, reservation, reservations, rezervác*, reservierung*, 予約
journey:
  of: rows
  names: trip, trips, ride, rides, jazd*, jázd, jízd*, fahrt*, 乗車
workout:
  of: rows
  names: workout, workouts, tréning*, trénink*, トレーニング, 運動
donation:
  of: rows
  names: donation, donations, dar, dary, darov, darů, spende*, 寄付
