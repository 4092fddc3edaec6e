package dolt

import (
	"database/sql"
	"encoding/binary"
	"strconv"
	"time"
)

// result is what a server answered to a query.
type result struct {
	schema *Schema
	rows   []textRow
}

// encodingOther stands for the types of SQL that we do not read.
const encodingOther encoding = 255

// encodingOf gives an encoding of the same Kind as a type of SQL has in the files.
func encodingOf(sqlType string) encoding {
	switch sqlType {
	case "CHAR", "VARCHAR", "TINYTEXT", "TEXT", "MEDIUMTEXT", "LONGTEXT":
		return encodingString
	case "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT":
		return encodingInt64
	case "DATETIME", "TIMESTAMP":
		return encodingDatetime
	case "JSON":
		return encodingJSONAdaptive
	}
	return encodingOther
}

func readResult(rows *sql.Rows) (result, error) {
	types, err := rows.ColumnTypes()
	if err != nil {
		return result{}, err
	}
	r := result{schema: &Schema{}}
	cells := make([]sql.RawBytes, len(types))
	targets := make([]any, len(types))
	for i, t := range types {
		r.schema.Columns = append(r.schema.Columns, Column{Name: t.Name(), encoding: encodingOf(t.DatabaseTypeName()), position: i})
		targets[i] = &cells[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return result{}, err
		}
		r.rows = append(r.rows, newTextRow(cells))
	}
	return r, rows.Err()
}

// text gives a row's cell in the named column, or "".
func (r result) text(row textRow, column string) string {
	if c := r.schema.Column(column); c.Name != "" {
		return string(row.cell(c.position))
	}
	return ""
}

// narrowed gives the columns of a schema, whose names have a prefix in r.
func (r result) narrowed(schema *Schema, prefix string) result {
	var positions []int
	for _, c := range schema.Columns {
		positions = append(positions, r.schema.Column(prefix+c.Name).position)
	}
	narrow := result{schema: schema}
	cells := make([]sql.RawBytes, len(positions))
	for _, row := range r.rows {
		for i, position := range positions {
			cells[i] = row.cell(position)
		}
		narrow.rows = append(narrow.rows, newTextRow(cells))
	}
	return narrow
}

// textRow is a row as a server prints it, in one piece so that equal rows are equal
// bytes. It starts with the offsets of its cells and of its end, in 4 bytes each.
// A cell is its text and a NUL, or nothing for NULL.
type textRow []byte

const offsetSize = 4

func newTextRow(cells []sql.RawBytes) textRow {
	start := (len(cells) + 1) * offsetSize
	size := start
	for _, cell := range cells {
		size += len(cell) + 1
	}
	row := make(textRow, start, size)
	for i, cell := range cells {
		binary.LittleEndian.PutUint32(row[i*offsetSize:], uint32(len(row)))
		if cell != nil {
			row = append(append(row, cell...), 0)
		}
	}
	binary.LittleEndian.PutUint32(row[len(cells)*offsetSize:], uint32(len(row)))
	return row
}

func (r textRow) offset(i int) int { return int(binary.LittleEndian.Uint32(r[i*offsetSize:])) }

// cell gives nil for NULL.
func (r textRow) cell(i int) []byte {
	start, end := r.offset(i), r.offset(i+1)
	if start == end {
		return nil
	}
	return r[start : end-1 : end-1]
}

func (r textRow) texts() []string {
	texts := make([]string, r.offset(0)/offsetSize-1)
	for i := range texts {
		texts[i] = string(r.cell(i))
	}
	return texts
}

func (r textRow) value(c Column) (Value, error) {
	cell := r.cell(c.position)
	if cell == nil {
		return Value{}, nil
	}
	switch kind := c.Kind(); kind {
	case Text, JSON:
		return Value{Kind: kind, Bytes: cell}, nil
	case Int:
		n, err := strconv.ParseInt(string(cell), 10, 64)
		return Value{Kind: Int, Int: n}, err
	case Datetime:
		t, err := parseTime(string(cell))
		return Value{Kind: Datetime, Int: t.UnixMicro()}, err
	}
	return Value{}, unsupported("a type of SQL")
}

func parseTime(text string) (time.Time, error) { return time.Parse(time.DateTime, text) }
