package org.jshmem.memheap;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A value of {@code SHMEM_SYMMETRIC_SIZE}, in the specification's grammar. As C runtimes read the number with
 * {@code strtod}, it may also have a plus sign or an exponent, or be hexadecimal.
 *
 * @param bytes -1 when none was given
 * @param ignored what followed the suffix, which the specification says to ignore
 */
public record SymmetricSize(long bytes, String ignored) {
    /** Offsets travel in 48 bits, and a process has 47 bits of address space. */
    static final long MAX_BYTES = 1L << 45;

    static SymmetricSize parse(String text) {
        if (text.isBlank()) {
            return new SymmetricSize(-1, "");
        }
        Matcher match = Pattern.compile(
                        "\\+?(0x\\p{XDigit}{1,15}+|(?:\\d{1,20}(?:\\.\\d{0,20})?|\\.\\d{1,20})(?:e[-+]?\\d{1,3})?)\\s*(?:([kmgt])(.*))?")
                .matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!match.matches()) {
            throw new IllegalArgumentException("expected a number with an optional k, m, g or t, such as 1.5G or 1e9");
        }
        int unit = match.group(2) == null ? 0 : "kmgt".indexOf(match.group(2)) + 1;
        String number = match.group(1);
        BigDecimal bytes = (number.startsWith("0x") ? BigDecimal.valueOf(Long.decode(number)) : new BigDecimal(number))
                .multiply(BigDecimal.valueOf(1L << (10 * unit)))
                .setScale(0, RoundingMode.CEILING);
        if (bytes.compareTo(BigDecimal.valueOf(MAX_BYTES)) > 0) {
            throw new IllegalArgumentException("expected at most 32T");
        }
        // "2GB" and "2GiB" mean what they seem to, so they need no warning.
        String rest = unit == 0 ? "" : match.group(3);
        return new SymmetricSize(bytes.longValue(), rest.equals("b") || rest.equals("ib") ? "" : rest);
    }

    public boolean isGiven() {
        return bytes >= 0;
    }

    @Override
    public String toString() {
        return bytes + " bytes";
    }
}
