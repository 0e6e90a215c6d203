"""Say what a SELECT does, for a reader who knows no SQL."""

from sqlglot import exp

from truthdeck.core.tables.sql.parse import DIALECT

_FUNCTIONS: dict[type, str] = {
    exp.Sum: "total",
    exp.Avg: "average",
    exp.Min: "lowest",
    exp.Max: "highest",
}


def in_words(query: exp.Expr) -> str:
    if isinstance(query, exp.SetOperation):
        joint = {"union": "together with", "intersect": "that are also among", "except": "without"}
        return f"{in_words(query.left)}, {joint[query.key]} {in_words(query.right)}"
    if not isinstance(query, exp.Select):
        return in_words(query.this) if isinstance(query, exp.Subquery) else _words(query)
    tables = [table.name for table in query.find_all(exp.Table) if table.parent_select is query]
    shown = ", ".join(map(_words, query.expressions))
    parts = [f"different {shown}" if query.args.get("distinct") else shown]
    parts += [f"from {' joined with '.join(tables)}"] if tables else []
    for clause, lead in (
        ("where", "where"),
        ("group", "for each"),
        ("having", "keeping those with"),
    ):
        if part := query.args.get(clause):
            parts.append(f"{lead} {', '.join(map(_words, part.expressions or [part.this]))}")
    for order in query.args["order"].expressions if query.args.get("order") else ():
        parts.append(
            f"{'highest' if order.args.get('desc') else 'lowest'} {_words(order.this)} first"
        )
    if limit := query.args.get("limit"):
        parts.append(f"the first {_words(limit.expression)}")
    return ", ".join(parts)


def _words(part: exp.Expr) -> str:
    def plain(node: exp.Expr) -> exp.Expr:
        if isinstance(node, exp.Subquery):
            return exp.var(f"({in_words(node)})")
        if isinstance(node, exp.Count):
            return exp.var(f"number of {'rows' if node.this.is_star else _words(node.this)}")
        if word := _FUNCTIONS.get(type(node)):
            return exp.var(f"{word} {_words(node.this)}")
        return exp.var(node.name) if isinstance(node, exp.Column) else node

    return part.unalias().transform(plain).sql(DIALECT)
