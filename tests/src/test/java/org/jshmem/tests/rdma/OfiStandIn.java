package org.jshmem.tests.rdma;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jshmem.mca.Settings;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.Transport;
import org.jshmem.spml.TransportComponent;
import org.jshmem.transport.ofi.OfiComponent;

/** Declines, except within {@link #during}. There it opens ofi under the name of tcp, so that tests run over it unchanged. */
public final class OfiStandIn implements TransportComponent {
    private static final AtomicInteger OPENED = new AtomicInteger();
    private static volatile Settings current;

    private final Settings ofiSettings = current;

    /** Returns how many PEs opened the transport. */
    static int during(boolean basicRegistration, Runnable tests) {
        current =
                Settings.of(Map.of("spml_ofi_provider", "tcp", "spml_ofi_basic_registration", "" + basicRegistration));
        try {
            tests.run();
            return OPENED.getAndSet(0);
        } finally {
            current = null;
        }
    }

    @Override
    public String name() {
        return ofiSettings == null ? "ofi-stand-in" : "tcp";
    }

    /** Between shared memory and the real TCP transport. */
    @Override
    public int priority(Settings settings) {
        return ofiSettings == null ? -1 : 50;
    }

    @Override
    public Transport open(PeEnvironment me) {
        OPENED.incrementAndGet();
        return new OfiComponent().open(new PeEnvironment(me.job(), ofiSettings, me.sites(), me.heap(), me.waiter()));
    }
}
