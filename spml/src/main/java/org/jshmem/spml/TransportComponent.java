package org.jshmem.spml;

import java.util.Optional;
import org.jshmem.mca.Component;
import org.jshmem.mca.Settings;

/** A kind of transport, found as a service. */
public interface TransportComponent extends Component {
    /** Called only on PEs that have a peer which no better transport reaches. */
    Transport open(PeEnvironment me);

    /** A line for {@code jshmem info} on what this host offers the transport, if that varies. It may take a while. */
    default Optional<String> describeHost(Settings settings) {
        return Optional.empty();
    }
}
