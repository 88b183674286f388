package org.jshmem.spml;

import java.util.List;
import org.jshmem.mca.Component;
import org.jspecify.annotations.Nullable;

/**
 * A component that outranks all transports, has the selection repeated without it, and wraps whichever win. It is
 * turned on by its own setting, whatever the {@code spml} list says; when it declines, no code of it is on any path.
 */
public interface Interposer extends Component {
    /** Opens on one PE, given the name of the transport that won each peer. */
    OpenInterposer open(PeEnvironment me, List<String> transports);

    /** An open interposer. While there is one, {@link Port#direct} is null for every PE. */
    interface OpenInterposer {
        Endpoint wrap(Endpoint inner, TrafficClass traffic);

        /** What may stand in for the wrapper for scalars on mapped heaps; null if it must see every call. */
        default @Nullable WordCounter wordCounter(TrafficClass traffic) {
            return null;
        }

        /** Called once, after the job's last operation or after a failure. */
        void close();
    }
}
