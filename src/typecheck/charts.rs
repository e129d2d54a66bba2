//! Checks tables that have columns, those whose rows give several named values, and `chart(…)`.

use super::calls::Written;
use super::checker::Checker;
use super::statement::settle_type;
use super::tree::{Block, Expr, ExprKind, Local, Stmt, StmtKind};
use super::types::{Item, Type};
use crate::document::model::{Code, Columns, RollTable, RoutineKind};
use crate::fault::Result;
use crate::program::lists::ListFunction;
use crate::script::ast::{self, Operator, Span, Word};

impl<'d> Checker<'_, 'd> {
    /// Checks what picks the column, and gives the local in which the rows find its value.
    pub fn across(&mut self, columns: &'d Columns) -> Result<Local> {
        self.script_of_type(&columns.across, Type::Number)?;
        // No script can spell this name.
        Ok(self.declare("", Type::Number, false, None))
    }

    /// Checks the rows of such a table, and gives its type.
    pub fn chart_rows(&mut self, index: usize, table: &'d RollTable, across: Option<Local>) -> Result<Type> {
        let codes = Vec::from_iter(table.rows.iter().flat_map(|row| &row.script));
        let mut bodies = Vec::with_capacity(codes.len());
        for &code in &codes {
            self.open(code);
            bodies.push(self.chart_row(index, table, across, code)?);
        }
        let ty = if table.gives.is_empty() { settle_type(&mut bodies) } else { Type::Row(index as u32) };
        codes.into_iter().zip(bodies).for_each(|(code, body)| _ = self.store(code, body, ty));
        Ok(ty)
    }

    fn chart_row(
        &mut self,
        index: usize,
        table: &'d RollTable,
        across: Option<Local>,
        code: &'d Code,
    ) -> Result<Block> {
        let whole = Span { start: 0, end: code.text.len() };
        let value = match (super::scripts::sole_expression(code), table.columns.as_ref().zip(across)) {
            (Some(ast::Expr { kind: ast::ExprKind::List(cells), span }), Some((columns, across))) => {
                self.refuse_ragged(cells.len(), columns.ranges.len(), "columns", *span)?;
                let cells = cells.iter().map(|cell| self.cell(index, table, cell)).collect::<Result<_>>()?;
                let place = self.declare("", Type::Number, false, None);
                let found = self.column(columns, across, *span);
                let value = self.cell_at(place, cells, 0, *span);
                let statements = [StmtKind::Let { local: place, value: found }, StmtKind::Value(value)];
                return Ok(statements.map(|kind| Stmt { kind, span: whole }).into());
            }
            // A row that is no list is the same in every column.
            _ if table.gives.is_empty() => return self.body(&code.tree),
            (Some(only), _) => self.cell(index, table, only)?,
            (None, _) => return self.refuse(whole, "this row is not a list of values", values_wanted(table)),
        };
        Ok(vec![Stmt { kind: StmtKind::Value(value), span: whole }])
    }

    /// `chart(x, 0: 10%, 2: 25%)`, whose steps the parser has made into two lists.
    pub fn steps(&mut self, written: Written<'d>) -> Result<Expr> {
        use ast::ExprKind::List;
        let span = written.span;
        let (number, from, values) = match (written.args, written.named) {
            ([number, from @ ast::Expr { kind: List(starts), .. }, ast::Expr { kind: List(values), .. }], [])
                if starts.len() == values.len() && !values.is_empty() =>
            {
                (self.number(number)?, self.typed(from, Type::List(Item::Number))?, values)
            }
            _ => {
                let help = "call it as `chart(margin, 0: 10%, 2: 25%, 4: 50%)`";
                return self.refuse(span, "a chart takes a number, and then its steps", help);
            }
        };
        if let ExprKind::Items { items, .. } = &from.kind
            && let Some([_, late]) =
                items.array_windows().find(|[a, b]| a.constant().zip(b.constant()).is_some_and(|(a, b)| a >= b))
        {
            return self.refuse(late.span, "this step does not start above the one before", "put the lowest first");
        }
        let first = self.item(&values[0])?;
        let ty = self.list_type(&first)?.item().unwrap_or(Type::Number);
        let mut cells = vec![self.node(ExprKind::Empty, ty, span), first];
        for value in &values[1..] {
            cells.push(self.typed(value, ty)?);
        }
        let place = self.declare("", Type::Number, false, None);
        let found = self.list_call(ListFunction::Bracket, vec![number, from], Type::Number, span);
        let statements =
            [StmtKind::Let { local: place, value: found }, StmtKind::Value(self.cell_at(place, cells, 0, span))];
        // Only an `if` holds statements inside a formula.
        let (condition, then) = (self.literal(1.0, span).into(), statements.map(|kind| Stmt { kind, span }).into());
        Ok(self.node(ExprKind::If { condition, then, otherwise: Vec::new() }, ty, span))
    }

    fn refuse_ragged(&self, given: usize, wanted: usize, key: &str, span: Span) -> Result<()> {
        if given == wanted {
            return Ok(());
        }
        let message = format!("the table's `{key}` lists {wanted}, and this lists {given}");
        self.refuse(span, message, "give one for each, with 0 where the book leaves a blank")
    }

    fn cell(&mut self, index: usize, table: &'d RollTable, cell: &'d ast::Expr) -> Result<Expr> {
        let (ty, span) = (Type::Row(index as u32), cell.span);
        let values = match &cell.kind {
            _ if table.gives.is_empty() => return self.item(cell),
            ast::ExprKind::Number(0.0) => return Ok(self.node(ExprKind::Empty, ty, span)),
            ast::ExprKind::List(values) => values,
            _ => return self.refuse(span, "this is not a list of values", values_wanted(table)),
        };
        self.refuse_ragged(values.len(), table.gives.len(), "gives", span)?;
        let mut items = Vec::with_capacity(values.len());
        for (at, value) in values.iter().enumerate() {
            // The first row says which values are names.
            let item = match self.found.row_types.get(&(index, at)) {
                Some(&ty) => self.typed(value, ty)?,
                None => self.item(value)?,
            };
            let ty = self.list_type(&item)?.item().unwrap_or(Type::Number);
            self.found.row_types.insert((index, at), ty);
            items.push(item);
        }
        Ok(self.node(ExprKind::Items { items, is_ranked: false }, ty, span))
    }

    /// The place of the column that holds the value of `across`.
    fn column(&self, columns: &Columns, across: Local, span: Span) -> Expr {
        let ends = columns.ranges.iter().flat_map(|&(low, high)| [low, high]);
        let items = ends.map(|end| self.literal(end as f64, span)).collect();
        let ends = self.node(ExprKind::Items { items, is_ranked: false }, Type::List(Item::Number), span);
        let number = self.node(ExprKind::Local(across.id), Type::Number, span);
        self.list_call(ListFunction::Column, vec![number, ends], Type::Number, span)
    }

    /// Halves the cells until one is left, so that only that one is worked out. So many come `before` these.
    fn cell_at(&self, place: Local, mut cells: Vec<Expr>, before: usize, span: Span) -> Expr {
        if cells.len() == 1 {
            return cells.remove(0);
        }
        let later = cells.split_off(cells.len() / 2);
        let middle = before + cells.len();
        let left = self.node(ExprKind::Local(place.id), Type::Number, span).into();
        let right = self.literal(middle as f64, span).into();
        let condition = self.node(ExprKind::Binary { op: Operator::AtMost, left, right }, Type::Truth, span).into();
        let halves = [self.cell_at(place, cells, before, span), self.cell_at(place, later, middle, span)];
        let ty = halves[0].ty.join(halves[1].ty);
        let [then, otherwise] = halves.map(|half| vec![Stmt { span: half.span, kind: StmtKind::Value(half) }]);
        self.node(ExprKind::If { condition, then, otherwise }, ty, span)
    }

    /// `result.hull`, where `result` is a row of that table.
    pub fn row_value(&mut self, row: Expr, index: usize, field: &Word, span: Span) -> Result<Expr> {
        let (name, routine) = self.symbols.routine(index);
        let RoutineKind::Table(table) = &routine.kind else { unreachable!("only a table gives rows") };
        let names = || table.gives.iter().map(|name| name.text.as_str());
        let Some(at) = names().position(|name| name == field.text) else {
            let fault = self.fault(field.span, format!("a row of `{name}` has no value `{}`", field.text));
            return Err(fault
                .help(format!("it has `{}`", Vec::from_iter(names()).join("`, `")))
                .suggest(&field.text, names()));
        };
        self.called(index)?;
        let ty = *self.found.row_types.entry((index, at)).or_insert(Type::Number);
        Ok(self.list_call(ListFunction::Entry, vec![row, self.literal((at + 1) as f64, span)], ty, span))
    }
}

fn values_wanted(table: &RollTable) -> String {
    let names = Vec::from_iter(table.gives.iter().map(|name| name.text.as_str()));
    format!("write `[{}]` with a value for each, or 0 for none at all", names.join(", "))
}
