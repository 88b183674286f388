package org.jshmem.spml;

import org.jshmem.mca.Component;

/** A kind of transport, found as a service. */
public interface TransportComponent extends Component {
    /** Called only on PEs that have a peer which no better transport reaches. */
    Transport open(PeEnvironment me);
}
