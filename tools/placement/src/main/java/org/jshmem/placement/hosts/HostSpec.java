package org.jshmem.placement.hosts;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jshmem.mca.text.TextFile;

/**
 * One {@code [user@]host[:count]}. The host may be a node list such as {@code n[1-4]}, or an IPv6 address, which needs
 * brackets when a count follows.
 */
record HostSpec(Optional<String> user, List<String> names, Optional<String> count) {
    private static final Pattern BRACKETED = Pattern.compile("\\[([^\\]]*)](?::(.*))?");
    private static final Pattern USER = Pattern.compile("\\w[\\w.-]{0,63}");

    static HostSpec parse(String text, InputLocation origin) {
        int at = text.indexOf('@');
        Optional<String> user = at < 0 ? Optional.empty() : Optional.of(user(text.substring(0, at), origin));
        String host = text.substring(at + 1);
        Matcher bracketed = BRACKETED.matcher(host);
        if (bracketed.matches() && HostNames.isIpv6(bracketed.group(1))) {
            return new HostSpec(user, List.of(bracketed.group(1)), Optional.ofNullable(bracketed.group(2)));
        }
        if (HostNames.isIpv6(host)) {
            return new HostSpec(user, List.of(host), Optional.empty());
        }
        String[] parts = host.split(":", 2);
        List<String> names = origin.blame(() -> SlurmNodeList.expand(parts[0]));
        for (String name : names.isEmpty() ? List.of(text) : names) {
            if (names.isEmpty() || !HostNames.isValid(name)) {
                throw origin.fault("'" + TextFile.excerpt(name) + "' is not a host name. Write an address, or a name"
                        + " of letters, digits, dots, dashes and underscores that starts with a letter or digit.");
            }
        }
        return new HostSpec(user, names, parts.length == 2 ? Optional.of(parts[1]) : Optional.empty());
    }

    static String user(String name, InputLocation origin) {
        if (!USER.matcher(name).matches()) {
            throw origin.fault("'" + TextFile.excerpt(name) + "' is not a user name. Use letters, digits, dots, dashes"
                    + " and underscores, starting with a letter or digit.");
        }
        return name;
    }
}
