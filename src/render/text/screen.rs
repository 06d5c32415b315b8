//! Lays out coloured lines within the terminal's width.

use anstyle::{AnsiColor, Style as Ink};

use super::fit::{columns, cut, wrap};
use crate::render::Style;
use crate::render::words::Words;

pub const PLAIN: Ink = Ink::new();
pub const BOLD: Ink = Ink::new().bold();
pub const DIM: Ink = Ink::new().dimmed();
pub const GREEN: Ink = AnsiColor::Green.on_default();
pub const YELLOW: Ink = AnsiColor::Yellow.on_default();
pub const RED: Ink = AnsiColor::Red.on_default();
pub const CYAN: Ink = AnsiColor::Cyan.on_default();

/// Room for the longest label.
pub const LABEL_COLUMNS: usize = 12;
/// With less room than this beside its lead, wrapped text starts on the next line.
const MIN_TEXT_COLUMNS: usize = 24;
const GAP: &str = "  ";

#[derive(Clone)]
pub struct Span {
    ink: Ink,
    text: String,
}

pub fn span(ink: Ink, text: impl Into<String>) -> Span {
    Span { ink, text: text.into() }
}

/// Cells, drawn with a gap between them. An empty one takes no room.
pub type Row = Vec<Span>;

/// What becomes of a row that is too long.
#[derive(Clone, Copy)]
pub enum Overflow {
    Cut,
    /// The last cell goes on underneath itself.
    Wrap,
    /// Left to the terminal, so that a command or a path can be copied whole.
    Keep,
}

pub struct Screen {
    pub words: &'static Words,
    pub is_full: bool,
    width: Option<usize>,
    colour: bool,
    output: String,
    gap_due: bool,
}

impl Screen {
    pub fn new(style: &Style) -> Screen {
        let words = Words::of(style.language);
        Screen {
            words,
            is_full: style.is_full,
            width: style.width,
            colour: style.colour,
            output: String::new(),
            gap_due: false,
        }
    }

    pub fn finish(self) -> String {
        self.output
    }

    /// A blank line, if anything comes both before and after it.
    pub fn gap(&mut self) {
        self.gap_due = !self.output.is_empty();
    }

    pub fn row(&mut self, overflow: Overflow, mut row: Row) {
        row.retain(|cell| !cell.text.is_empty());
        let Some(last) = row.pop() else { return };
        let lead: usize = row.iter().map(|cell| columns(&cell.text) + GAP.len()).sum();
        let room = self.width.filter(|_| matches!(overflow, Overflow::Wrap)).map(|width| width.saturating_sub(lead));
        if !row.is_empty() && room.is_some_and(|room| room < MIN_TEXT_COLUMNS.min(columns(&last.text))) {
            self.emit(&row, self.width);
            for line in wrap(&last.text, self.width.map(|width| width.saturating_sub(2 * GAP.len()))) {
                self.emit(&[blank(GAP.len()), span(last.ink, line)], self.width);
            }
            return;
        }
        let limit = self.width.filter(|_| !matches!(overflow, Overflow::Keep));
        for line in wrap(&last.text, room) {
            row.push(span(last.ink, line));
            self.emit(&row, limit);
            row = lead.checked_sub(GAP.len()).map(blank).into_iter().collect();
        }
    }

    /// Rows whose cells line up.
    pub fn table(&mut self, overflow: Overflow, rows: impl IntoIterator<Item = Row>) {
        for row in aligned(rows) {
            self.row(overflow, row);
        }
    }

    /// A table with a label in the margin. Without rows, nothing is drawn.
    pub fn field(&mut self, label: &str, overflow: Overflow, rows: impl IntoIterator<Item = Row>) {
        let filled = rows.into_iter().filter(|row| row.iter().any(|cell| !cell.text.is_empty()));
        let mut label = label;
        for mut row in aligned(filled) {
            row.insert(0, span(DIM, padded(std::mem::take(&mut label), LABEL_COLUMNS)));
            self.row(overflow, row);
        }
    }

    pub fn text_field(&mut self, label: &str, text: impl Into<String>) {
        self.field(label, Overflow::Wrap, [vec![span(PLAIN, text)]]);
    }

    pub fn optional_field(&mut self, label: &str, text: &Option<String>) {
        self.text_field(label, text.as_deref().unwrap_or(""));
    }

    pub fn list_field(&mut self, label: &str, items: &[String]) {
        let bullet = if items.len() > 1 { "•" } else { "" };
        self.field(label, Overflow::Wrap, items.iter().map(|item| vec![span(DIM, bullet), span(PLAIN, item)]));
    }

    pub fn heading(&mut self, title: &str, detail: &str) {
        self.gap();
        self.row(Overflow::Cut, vec![span(BOLD, title), span(DIM, detail)]);
    }

    fn emit(&mut self, row: &[Span], limit: Option<usize>) {
        if std::mem::take(&mut self.gap_due) {
            self.output.push('\n');
        }
        let cells: Vec<&str> = row.iter().map(|cell| cell.text.as_str()).collect();
        let whole = cells.join(GAP);
        let whole = whole.trim_end();
        let line = limit.map_or_else(|| whole.to_owned(), |limit| cut(whole, limit));
        // The line is cut as one, so each cell is found again by its length.
        let mut letters = line.chars();
        for cell in row {
            let text: String = letters.by_ref().take(cell.text.chars().count()).collect();
            let ink = if self.colour && !text.trim().is_empty() { cell.ink } else { PLAIN };
            self.output += &format!("{ink}{text}{ink:#}");
            self.output.extend(letters.by_ref().take(GAP.len()));
        }
        self.output.push('\n');
    }

    /// Keeps a cell from crowding out those after it: it gets at most the width less `reserved`.
    pub fn narrowed(&self, text: &str, reserved: usize) -> String {
        match self.width {
            Some(width) => cut(text, width.saturating_sub(reserved).max(MIN_TEXT_COLUMNS)),
            None => text.to_owned(),
        }
    }
}

/// Pads every cell but a row's last to the width of its column.
pub fn aligned(rows: impl IntoIterator<Item = Row>) -> Vec<Row> {
    let mut rows: Vec<Row> = rows.into_iter().collect();
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row.iter().take(row.len().saturating_sub(1))) {
            *width = columns(&cell.text).max(*width);
        }
    }
    for row in &mut rows {
        let leading = row.len().saturating_sub(1);
        for (width, cell) in widths.iter().zip(&mut row[..leading]) {
            cell.text = padded(&cell.text, *width);
        }
    }
    rows
}

pub fn blank(width: usize) -> Span {
    span(PLAIN, " ".repeat(width))
}

pub fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(columns(text)))
}
