# Japanese. The senses are those of en.yaml. A leftover hiragana is grammar, and counts as filler.
glue: の, 第, 私, 僕
in: に, で, における, 中, 間, 分
filler: 教えて, 下さい, 知りたい, 全部, 全て, 全体, 何, 使った, 使い, 行った, 費やした, 費やし, 掛かった, 出して, データ, 一覧, 額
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
half 1: 上半期
half 2: 下半期
weekdays 6 7: 週末, 土日
weekdays 1 2 3 4 5: 平日
scale 10000: 万
scale 1000: 千
clock 1: 時間
currency JPY: 円
count: いくつ, 何人, 何社, 数
often: 何件, 件数, 何回, 回数
how_much: いくら, どれくらい, どのくらい, どれだけ, どのぐらい
operation sum: 合計, 総, 総計, 累計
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
share: 割合, 比率, シェア, パーセント, %
most highest: 一番, 最も, もっとも, いちばん, 最多, トップ, 上位, 一番多, 最も多, ベスト
most lowest: 最少, 下位, 一番少ない, 一番少なかった, 最も少ない, 最も少なかった, ワースト
largest highest: 最大, 最高, 一番大き, 最も大き, 一番高, 最も高
largest lowest: 最小, 最低, 一番小さ, 最も小さ, 一番低, 最も低
longest highest: 最長, 一番長, 最も長
longest lowest: 最短, 一番短, 最も短
compare: 比較, 比べ, 比, 差, 違い, 増減
more >: 多
or_more >=: 以上
or_more <=: 以下, 以内
or_more >: 超, を超え, より多, より長
or_more <: 未満, より少ない
not_last: 以外, を除, 抜き, でない, じゃない, ではない
negation: ない, なかった, ません, なし
also always: では, じゃあ, それでは
topic: ルール, 規則, 決まり
conflicts: 競合, 矛盾, コンフリクト
commitments: コミットメント
refuse future: 予測, 予想
refuse reason: なぜ, どうして
refuse change: 削除, 追加, 変更, 送信
