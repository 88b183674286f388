package org.jshmem.solvers;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jshmem.ReduceOp;
import org.jshmem.Team;
import org.jshmem.data.files.LineRange;
import org.jshmem.data.files.TeamInputFile;
import org.jshmem.internal.CompoundCall;
import org.jshmem.solvers.MatrixMarketHeader.NumberField;
import org.jshmem.solvers.MatrixMarketHeader.Symmetry;

/**
 * Reads one PE's part of a Matrix Market file's entries. It first counts its lines, so that all PEs know the lines'
 * numbers, and the places of an array's values.
 */
final class MatrixMarketReader {
    /** Fortran writes D for E, and leaves the letter out before an exponent of three digits. */
    private static final Pattern DECIMAL =
            Pattern.compile("([+-]?(?:\\d++\\.?\\d*+|\\.\\d++))(?:[eEdD]([+-]?\\d++)|(?<=\\.\\d{1,40})([+-]\\d{3}))?");

    private static final Pattern NOT_FINITE = Pattern.compile("(?i)[+-]?(?:inf|infinity|nan)");

    private final TeamInputFile file;
    private final MatrixMarketHeader header;
    private final LineRange range;
    private final EntryList entries;
    private final Matcher decimal = DECIMAL.matcher("");
    private final long ownLines;
    private long ownEntries;

    private MatrixMarketReader(TeamInputFile file, Team team) throws IOException {
        this.file = file;
        this.header = MatrixMarketHeader.read(file, team.nPes());
        this.range = LineRange.of(file, header.bytes(), team.myPe(), team.nPes());
        this.entries = new EntryList(header.rows(), header.columns());
        MatrixMarketLines lines = new MatrixMarketLines(file, range.from(), range.to(), 0);
        while (lines.next()) {
            ownEntries++;
        }
        this.ownLines = lines.line();
    }

    /** Collective, within an open call. If several lines are wrong, all PEs are told of the first. */
    static EntryList read(CompoundCall call, Team team, Path path) {
        try (TeamInputFile file = TeamInputFile.open(call, team, path)) {
            AtomicReference<MatrixMarketReader> counted = new AtomicReference<>();
            file.step(() -> counted.set(new MatrixMarketReader(file, team)));
            MatrixMarketReader reader = Objects.requireNonNull(counted.get());
            long linesBefore = reader.header.sizeLine() + team.exscan(ReduceOp.SUM, reader.ownLines);
            long entriesBefore = team.exscan(ReduceOp.SUM, reader.ownEntries);
            boolean last = team.myPe() == team.nPes() - 1;
            file.step(HeapSteps.explained(() -> reader.parse(linesBefore, entriesBefore, last), reader.entries::clear));
            return reader.entries;
        }
    }

    private void parse(long linesBefore, long entriesBefore, boolean last) throws IOException {
        MatrixMarketLines lines = new MatrixMarketLines(file, range.from(), range.to(), linesBefore);
        long count = entriesBefore;
        long column = 0;
        long row = header.firstStoredRow(0) + entriesBefore;
        while (lines.next()) {
            if (++count > header.entries()) {
                throw lines.mistake("this is entry " + count + ", but line " + header.sizeLine() + " promises only "
                        + header.entries() + " entries.");
            }
            if (header.array()) {
                while (row >= header.rows()) {
                    row += header.firstStoredRow(++column) - header.rows();
                }
                parseArrayEntry(lines, row++, column);
            } else {
                parseCoordinateEntry(lines);
            }
        }
        if (count != entriesBefore + ownEntries) {
            throw new IOException("it has changed while it was read.");
        }
        if (last && count < header.entries()) {
            throw new IOException("line " + header.sizeLine() + " promises " + header.entries() + " entries, but the"
                    + " file ends at line " + lines.line() + ", after " + count + ". Has it been cut short?");
        }
    }

    private void parseArrayEntry(MatrixMarketLines lines, long row, long column) throws IOException {
        lines.requireFields(1, "one value");
        double value = value(lines, 0);
        if (value != 0) {
            add(row, column, value);
        }
    }

    private void parseCoordinateEntry(MatrixMarketLines lines) throws IOException {
        boolean pattern = header.field() == NumberField.PATTERN;
        lines.requireFields(pattern ? 2 : 3, pattern ? "a row and a column" : "a row, a column and a value");
        long row = index(lines, 0, "a row", header.rows());
        long column = index(lines, 1, "a column", header.columns());
        double value = pattern ? 1 : value(lines, 2);
        if (header.symmetry() == Symmetry.SKEW_SYMMETRIC && row == column && value != 0) {
            throw lines.mistake("a skew-symmetric matrix has only zeros on its diagonal.");
        }
        add(row, column, value);
    }

    private void add(long row, long column, double value) {
        entries.add(row, column, value);
        if (header.symmetry() != Symmetry.GENERAL && row != column) {
            entries.add(/* row= */ column, /* column= */ row, header.symmetry() == Symmetry.SYMMETRIC ? value : -value);
        }
    }

    private static long index(MatrixMarketLines lines, int field, String name, long size) throws IOException {
        long index = lines.wholeNumber(field, name);
        if (index < 1 || index > size) {
            throw lines.mistake(index + " is out of range for " + name + ", which is from 1 to " + size + ".");
        }
        return index - 1;
    }

    private double value(MatrixMarketLines lines, int field) throws IOException {
        String text = lines.field(field);
        double value;
        if (decimal.reset(text).matches()) {
            String exponent = decimal.start(2) >= 0 ? decimal.group(2) : decimal.group(3);
            value = Double.parseDouble(exponent == null ? text : decimal.group(1) + "e" + exponent);
            if (Double.isInfinite(value)) {
                throw lines.mistake("the number " + MatrixMarketLines.quote(text) + " is too large for a double.");
            }
        } else if (NOT_FINITE.matcher(text).matches()) {
            double infinity = text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
            value = text.endsWith("n") || text.endsWith("N") ? Double.NaN : infinity;
        } else {
            throw lines.mistake(MatrixMarketLines.quote(text) + " is not a number such as -1.5 or 2e-3.");
        }
        if (header.field() == NumberField.INTEGER && value % 1 != 0) {
            throw lines.mistake(MatrixMarketLines.quote(text) + " is not an integer, as the first line says it is.");
        }
        return value;
    }
}
