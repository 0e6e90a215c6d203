# Japanese. The senses are those of en.yaml. A leftover hiragana is grammar, and counts as filler.
glue: の, 第, 私, 僕
particle: の, に, で
in: に, で, における, 中, 間, 分
filler: >
  教えて, 下さい, 知りたい, 全部, 全て, 全体, 何, 使った, 使い, 行った, 費やした, 費やし, 掛かった, 出して, データ, 一覧, 額, お願い, 願い, 知り, 確認, 調べ, 出し, 計算,
  大体, 約, 結局, 実際, 私たち, 弊社, 当社, 自分, 掛け, 対応, 行い, 発生, 状況, 結果, 期間, 時点, 程度, 何です, 頂け, 欲し, 分かり, 入っ, 来た, 受け, すべて, うち,
  その, この, おおよそ, だいたい, ぜんぶ, みんな, わたし
and: と, や, 及び, および
or: または, それとも
last: 前の
past: 過去, 直近, 最近
same: 同じ, 同
ago: 前
to: から
onwards: 以降, 以来, から
up_to: まで
so_far: これまで, 今まで, 現在まで, 今のところ
unit month: ヶ月, カ月, ヵ月, ケ月
unit week: 週
prior month: 前月
prior year: 前年, 前年同月, 前年同期
prior week: 前週
last_year: 去年
this_year: 今年に入って, 今年に入ってから
half 1: 上半期
half 2: 下半期
weekdays 6 7: 週末, 土日
weekdays 1 2 3 4 5: 平日
scale 10000: 万
scale 1000: 千
clock 1: 時間
currency JPY: 円
currency USD: ドル
currency EUR: ユーロ
currency GBP: ポンド
count: いくつ, 何人, 何社, 数
often: 何件, 件数, 何回, 回数
how_much: いくら, どれくらい, どのくらい, どれだけ, どのぐらい
operation sum: 合計, 総, 総計, 累計, 集計, 総額, トータル, 合算
together: 合わせて
operation average: 平均
operation median: 中央値
show: 見せて, 表示, リスト
which: どの, どれ, どちら, どっち
who: 誰, だれ
when: いつ
where: どこ
rows: 記録, 行, エントリ, エントリー, レコード
counter: 件, つ, 位, 社, 人, 個
by_last: 別, ごと, 毎, あたり, 当たり
by: 各
split: 内訳, それぞれ
every month: 推移, 毎月, 月次
every week: 毎週, 週次
every day: 毎日, 日次
share: 割合, 比率, シェア, パーセント, %
most highest: 一番, 最も, もっとも, いちばん, 最多, 多, トップ, 上位, 一番多, 最も多, ベスト, 一番忙し, 最も忙し, 一番人気, 売れ筋
most lowest: 少ない, 少なかった, 最少, 下位, 一番少ない, 一番少なかった, 最も少ない, 最も少なかった, ワースト
largest highest: 最大, 最高, 一番大き, 最も大き, 一番高, 最も高
largest lowest: 最小, 最低, 一番小さ, 最も小さ, 一番低, 最も低
largest highest duration length distance: 最長, 一番長, 最も長
largest lowest duration length distance: 最短, 一番短, 最も短
largest lowest price cost money: 一番安, 最も安, 最安
sorted highest: 多い順, 高い順, 大きい順, ランキング, 降順
sorted lowest: 少ない順, 低い順, 小さい順, 昇順
latest highest: 最後, 最新
compare: 比較, 比べ, 比, 差, 違い, 増減, と比べ, に比べ, と比較
baseline: と比べ, に比べ, と比較
versus: より, より多, より少な, より少ない, 対, に対して
trend highest: 増え, 増加, 伸び
trend lowest: 減っ, 減り, 減少
more >: 多
or_more >=: 以上
or_more <=: 以下, 以内
or_more >: 超, を超え, より多, より長
or_more <: 未満, より少ない
not_last: 以外, を除, 抜き, でない, じゃない, ではない, 除外, を除外, を抜い
not: ない, なかった, ません, なし
follows: では, じゃあ, それでは
topic: ルール, 規則, 決まり
mentions: について, に関する, に関して
truths: 事実, ファクト
decided: 決め, 決定
conflicts: 競合, 矛盾, コンフリクト
commitments: コミットメント
refuse future: 予測, 予想
refuse reason: なぜ, どうして
refuse change: 削除, 追加, 変更, 送信
