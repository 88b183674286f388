package org.jshmem.net;

import java.net.ProtocolException;

/** What arrived on an encrypted connection is not what the other end sent. The connection is of no further use. */
public final class AlteredTrafficException extends ProtocolException {
    /** What to tell the user below the line that names the two ends. */
    public static final String ADVICE = "None of the altered data was used. Something between the two hosts changes,"
            + " drops or repeats bytes: a faulty network card, a proxy, or an attacker.";

    private static final long serialVersionUID = 1;

    AlteredTrafficException() {
        super("the data was altered on its way");
    }
}
