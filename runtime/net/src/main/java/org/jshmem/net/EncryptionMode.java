package org.jshmem.net;

import java.net.InetAddress;
import org.jshmem.mca.text.ValueFormats;

/** The value of {@code spml_tcp_encrypt}. */
public enum EncryptionMode {
    AUTO,
    ON,
    OFF;

    /** Whether this end insists on encrypting a connection whose other end has that address. */
    boolean isRequiredWith(InetAddress peer) {
        return this == ON || (this == AUTO && !peer.isLoopbackAddress());
    }

    /** As users write it. */
    @Override
    public String toString() {
        return ValueFormats.name(this);
    }
}
