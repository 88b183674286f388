package org.jshmem.data.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What precedes the elements of a {@code .npy} file. The text is a Python dictionary, and its length is little-endian.
 *
 * <pre>
 * | 0x93 NUMPY | major | minor | length: 2 bytes in version 1, then 4 | text | spaces | LF | elements
 *
 * {'descr': '&lt;f8', 'fortran_order': False, 'shape': (3, 4), }
 * </pre>
 *
 * @param bytes the header's whole length
 */
record NpyHeader(NpyType type, ByteOrder order, boolean fortranOrder, List<Long> shape, int bytes) {
    private static final String MAGIC = "\u0093NUMPY";
    private static final int MAX_TEXT_BYTES = 1 << 20;
    private static final int MAX_DIMENSIONS = 64;
    private static final int ALIGNMENT = 64;
    private static final int QUOTED_LENGTH = 120;

    /** NumPy leaves room for the first size to grow to this many digits. */
    private static final int GROWTH_DIGITS = 21;

    private static final Pattern DESCR = entry("descr", "['\"]([<>|=]?)([^'\"]{1,32})['\"]");
    private static final Pattern FIELDS = entry("descr", "\\[");
    private static final Pattern FORTRAN_ORDER = entry("fortran_order", "(True|False)");
    private static final Pattern SHAPE = entry("shape", "\\(([\\s\\d,L]*+)\\)");

    /** Python 2 wrote an L after a long. */
    private static final Pattern SIZE = Pattern.compile("\\s*+(\\d{1,18})L?\\s*+");

    /** The bytes that NumPy itself writes for a little-endian array in C order. */
    static ByteBuffer encode(NpyType type, long[] shape) {
        String text =
                "{'descr': '" + (type.bytes == 1 ? '|' : '<') + type.code() + "', 'fortran_order': False, 'shape': "
                        + tuple(Arrays.stream(shape).boxed().toList()) + ", }"
                        + " ".repeat(GROWTH_DIGITS - Long.toString(shape[0]).length());
        int prefix = MAGIC.length() + 2 + Short.BYTES;
        text += " ".repeat(ALIGNMENT - (prefix + text.length() + 1) % ALIGNMENT) + "\n";
        return ByteBuffer.allocate(prefix + text.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((MAGIC + "\1\0").getBytes(ISO_8859_1))
                .putShort((short) text.length())
                .put(text.getBytes(ISO_8859_1))
                .flip();
    }

    /** Refuses a file whose elements do not fit the wanted type, or whose size is not what its header says. */
    static NpyHeader read(TeamInputFile file, NpyType wanted) throws IOException {
        ByteBuffer start = file.bytes(0, MAGIC.length() + 2 + Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        String magic = ISO_8859_1.decode(start).toString();
        if (magic.startsWith("PK")) {
            throw new IOException("it is a zip archive, such as a .npz file, but a .npy file is wanted: unzip it");
        }
        if (!magic.startsWith(MAGIC)) {
            throw new IOException("it " + (magic.isEmpty() ? "is empty" : "starts with " + quote(magic))
                    + ", but a .npy file, as numpy.save writes it, starts with " + quote(MAGIC)
                    + (magic.isEmpty() ? "" : ". If it is compressed, unpack it first."));
        }
        requireHeader(file, MAGIC.length() + 2 + Integer.BYTES);
        int major = Byte.toUnsignedInt(start.position(MAGIC.length()).get());
        int minor = Byte.toUnsignedInt(start.get());
        if (major < 1 || major > 3 || minor != 0) {
            throw new IOException("it has .npy version " + major + "." + minor + ", but 1.0, 2.0 or 3.0 is wanted");
        }
        long length = major == 1 ? start.getChar() : Integer.toUnsignedLong(start.getInt());
        if (length > MAX_TEXT_BYTES) {
            throw new IOException("its header has " + length + " bytes, and the limit is " + MAX_TEXT_BYTES);
        }
        int bytes = start.position() + (int) length;
        requireHeader(file, bytes);
        // Version 3 is UTF-8, but only in the names of fields, which are refused.
        String text =
                ISO_8859_1.decode(file.bytes(start.position(), (int) length)).toString();
        NpyHeader header = parse(text, wanted, bytes);
        header.requireElements(file.size() - bytes);
        return header;
    }

    /**
     * The same file as one of one dimension. It may be a column or a row, as from MATLAB, which has no other vectors.
     */
    NpyHeader asVector() throws IOException {
        if (shape.isEmpty() || shape.stream().filter(size -> size != 1).count() > 1) {
            throw wrongShape("one dimension, a column or a row");
        }
        return new NpyHeader(type, order, false, List.of(shape.stream().reduce(1L, (a, b) -> a * b)), bytes);
    }

    IOException wrongShape(String wanted) {
        return new IOException("it has the shape " + tuple(shape) + ", but " + wanted + " is wanted");
    }

    /** A shape as Python prints it. */
    static String tuple(List<Long> shape) {
        return shape.stream()
                .map(String::valueOf)
                .collect(Collectors.joining(", ", "(", shape.size() == 1 ? ",)" : ")"));
    }

    private static NpyHeader parse(String text, NpyType wanted, int bytes) throws IOException {
        if (FIELDS.matcher(text).find()) {
            throw wrongType("records with named fields", wanted);
        }
        Matcher descr = find(DESCR, text);
        NpyType type = NpyType.withCode(descr.group(2))
                .orElseThrow(() -> wrongType("elements of type " + quote(descr.group(1) + descr.group(2)), wanted));
        if (!type.fitsIn(wanted)) {
            throw wrongType(type + " ('" + descr.group(1) + type.code() + "')", wanted);
        }
        ByteOrder order =
                switch (descr.group(1)) {
                    case "<" -> ByteOrder.LITTLE_ENDIAN;
                    case ">" -> ByteOrder.BIG_ENDIAN;
                    default -> ByteOrder.nativeOrder();
                };
        return new NpyHeader(type, order, find(FORTRAN_ORDER, text).group(1).equals("True"), shape(text), bytes);
    }

    private static List<Long> shape(String text) throws IOException {
        String[] sizes = find(SHAPE, text).group(1).split(",", MAX_DIMENSIONS + 1);
        Long[] shape = new Long[sizes[sizes.length - 1].isBlank() ? sizes.length - 1 : sizes.length];
        for (int axis = 0; axis < shape.length; axis++) {
            Matcher size = SIZE.matcher(sizes[axis]);
            if (!size.matches()) {
                throw malformed(text);
            }
            shape[axis] = Long.valueOf(size.group(1));
        }
        return List.of(shape);
    }

    private void requireElements(long found) throws IOException {
        BigInteger needed =
                shape.stream().map(BigInteger::valueOf).reduce(BigInteger.valueOf(type.bytes), BigInteger::multiply);
        int excess = BigInteger.valueOf(found).compareTo(needed);
        if (excess != 0) {
            throw new IOException((excess < 0 ? "it is cut short" : "it is too long") + ": it has " + found
                    + " bytes of elements, but " + type + " in the shape " + tuple(shape) + " takes " + needed);
        }
    }

    private static void requireHeader(TeamInputFile file, int bytes) throws IOException {
        if (file.size() < bytes) {
            throw new IOException("it is cut short: it ends within its header, after " + file.size() + " bytes");
        }
    }

    private static Pattern entry(String key, String value) {
        return Pattern.compile("['\"]" + key + "['\"]\\s*+:\\s*+" + value);
    }

    private static Matcher find(Pattern entry, String text) throws IOException {
        Matcher matcher = entry.matcher(text);
        if (!matcher.find()) {
            throw malformed(text);
        }
        return matcher;
    }

    private static IOException malformed(String text) {
        return new IOException("its header is " + quote(text.strip())
                + ", but a dictionary with a valid descr, fortran_order and shape is wanted");
    }

    private static IOException wrongType(String found, NpyType wanted) {
        return new IOException("it holds " + found + ", but " + wanted + " ('" + wanted.code()
                + "') is wanted, or a narrower type that fits it exactly. Convert it with NumPy's astype.");
    }

    private static String quote(String text) {
        return text.chars()
                .limit(QUOTED_LENGTH)
                .mapToObj(c -> c >= ' ' && c <= '~' ? Character.toString(c) : "\\x%02x".formatted(c))
                .collect(Collectors.joining("", "\"", text.length() > QUOTED_LENGTH ? "...\"" : "\""));
    }
}
