package org.jshmem.solvers;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.jshmem.data.files.LineRange;
import org.jshmem.data.files.TeamInputFile;

/**
 * What a Matrix Market file says before its entries.
 *
 * @param entries how many lines of entries it promises
 * @param sizeLine the number of the header's last line
 * @param bytes where the line after that starts
 */
record MatrixMarketHeader(
        boolean array,
        NumberField field,
        Symmetry symmetry,
        long rows,
        long columns,
        long entries,
        long sizeLine,
        long bytes) {
    enum NumberField {
        REAL,
        INTEGER,
        PATTERN
    }

    enum Symmetry {
        GENERAL,
        SYMMETRIC,
        SKEW_SYMMETRIC
    }

    private static final String EXAMPLE = "'%%MatrixMarket matrix coordinate real general'";

    /** Reads the header, and refuses sizes that this many PEs could not hold. */
    static MatrixMarketHeader read(TeamInputFile file, int pes) throws IOException {
        MatrixMarketLines lines = new MatrixMarketLines(file, LineRange.textStart(file), file.size(), 0);
        if (!lines.nextWithComment()) {
            throw new IOException("it is empty, but line 1 of a Matrix Market file is one such as " + EXAMPLE + ".");
        }
        if (!lines.field(0).matches("(?i)%%?MatrixMarket")) {
            throw lines.mistake("a Matrix Market file starts with a line such as " + EXAMPLE + ", not with "
                    + lines.quotedLine() + ". If it is compressed, unpack it, as with gunzip. If it is UTF-16, save it"
                    + " as UTF-8.");
        }
        lines.requireFields(5, "five words such as " + EXAMPLE);
        oneOf(lines, 1, "matrix");
        boolean array = oneOf(lines, 2, "coordinate", "array").equals("array");
        if (lines.field(3).equalsIgnoreCase("complex")) {
            throw lines.mistake("the matrix is complex, and only real, integer and pattern matrices can be read.");
        }
        NumberField field =
                switch (oneOf(lines, 3, "real", "double", "integer", "unsigned-integer", "pattern")) {
                    case "real", "double" -> NumberField.REAL;
                    case "pattern" -> NumberField.PATTERN;
                    default -> NumberField.INTEGER;
                };
        Symmetry symmetry =
                switch (oneOf(lines, 4, "general", "symmetric", "skew-symmetric", "hermitian")) {
                    case "general" -> Symmetry.GENERAL;
                    case "skew-symmetric" -> Symmetry.SKEW_SYMMETRIC;
                    default -> Symmetry.SYMMETRIC;
                };
        if (array && field == NumberField.PATTERN) {
            throw lines.mistake("a pattern needs the coordinate form, since an array lists values and no places.");
        }

        if (!lines.next()) {
            throw lines.mistake("the file ends here, before the line with the matrix's sizes.");
        }
        lines.requireFields(array ? 2 : 3, "the numbers of rows" + (array ? " and columns" : ", columns and entries"));
        long rows = dimension(lines, 0, "rows", pes);
        long columns = dimension(lines, 1, "columns", pes);
        if (symmetry != Symmetry.GENERAL && rows != columns) {
            throw lines.mistake("a symmetric or skew-symmetric matrix is square, not " + rows + " x " + columns + ".");
        }
        if (array && (double) rows * columns > Long.MAX_VALUE / 4.0) {
            throw lines.mistake("no file can hold an array of " + rows + " x " + columns + ".");
        }
        long entries = array ? arrayEntries(symmetry, rows, columns) : count(lines, 2, "entries");
        if (entries > file.size()) {
            throw lines.mistake("it promises " + entries + " entries, but the whole file has only " + file.size()
                    + " bytes. Has it been cut short?");
        }
        return new MatrixMarketHeader(array, field, symmetry, rows, columns, entries, lines.line(), lines.position());
    }

    /** The first row that the array form stores of a column. */
    long firstStoredRow(long column) {
        return switch (symmetry) {
            case GENERAL -> 0;
            case SYMMETRIC -> column;
            case SKEW_SYMMETRIC -> column + 1;
        };
    }

    private static long arrayEntries(Symmetry symmetry, long rows, long columns) {
        return switch (symmetry) {
            case GENERAL -> rows * columns;
            case SYMMETRIC -> rows * (rows + 1) / 2;
            case SKEW_SYMMETRIC -> rows * (rows - 1) / 2;
        };
    }

    private static String oneOf(MatrixMarketLines lines, int field, String... known) throws IOException {
        String word = lines.field(field).toLowerCase(Locale.ROOT);
        if (!List.of(known).contains(word)) {
            throw lines.mistake(
                    MatrixMarketLines.quote(lines.field(field)) + " should be " + String.join(" or ", known) + ".");
        }
        return word;
    }

    private static long dimension(MatrixMarketLines lines, int field, String things, int pes) throws IOException {
        long size = count(lines, field, things);
        long most = Math.min(VectorLayout.MAX_RANGE, Runtime.getRuntime().maxMemory() / Double.BYTES);
        if (Math.ceilDiv(size, pes) > most) {
            throw lines.mistake("it promises " + size + " " + things + ", but these PEs have room for a vector of at"
                    + " most " + most * pes + " elements. If the size is right: " + HeapSteps.ADVICE);
        }
        return size;
    }

    private static long count(MatrixMarketLines lines, int field, String things) throws IOException {
        long count = lines.wholeNumber(field, "a number of " + things);
        if (count < 0) {
            throw lines.mistake("a matrix cannot have " + count + " " + things + ".");
        }
        return count;
    }
}
