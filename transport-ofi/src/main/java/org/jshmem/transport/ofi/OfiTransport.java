package org.jshmem.transport.ofi;

import java.util.HexFormat;
import java.util.Optional;
import org.jshmem.frames.FrameEndpoint;
import org.jshmem.frames.ProgressAgent;
import org.jshmem.mca.errors.Fault;
import org.jshmem.net.EncryptionMode;
import org.jshmem.net.JobSecret;
import org.jshmem.net.NetworkSettings;
import org.jshmem.spml.Endpoint;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.SpmlSettings;
import org.jshmem.spml.TrafficClass;
import org.jshmem.spml.Transport;

/**
 * One PE's open fabric, agent and endpoints. A card has four words: the provider, the size of its buffers, the PE's
 * name in the fabric, and a random number that makes the token for messages to this PE a new one.
 */
final class OfiTransport implements Transport {
    private final PeEnvironment me;
    private final Fabric fabric;
    private final AgentSleep sleep;
    private final HeapRegistrations registrations;
    private final FabricPoller poller;
    private final ProgressAgent agent;
    private final String card;

    private OfiTransport(PeEnvironment me, Fabric fabric, AgentSleep sleep) {
        this.me = me;
        this.fabric = fabric;
        this.sleep = sleep;
        this.card = String.join(
                " ",
                fabric.providerName,
                Libfabric.bufferSize(),
                HexFormat.of().formatHex(fabric.name()),
                HexFormat.of().formatHex(JobSecret.nonce()));
        this.registrations = new HeapRegistrations(fabric, me.heap().memory().address(), me.size());
        this.poller = new FabricPoller(me, fabric, new OperationPools(fabric), registrations, sleep);
        this.agent = new ProgressAgent("ofi", poller, poller);
    }

    static Transport open(PeEnvironment me) {
        Fabric fabric = openFabric(me);
        AgentSleep sleep = new AgentSleep(fabric);
        OfiTransport transport = null;
        try {
            sleep.open();
            transport = new OfiTransport(me, fabric, sleep);
            transport.addPeer(me.rank(), transport.card);
            transport.poller.sendToSelf();
            return transport;
        } catch (RuntimeException | Error e) {
            // The JVM lives on if the PEs are its threads.
            fabric.close();
            sleep.close();
            if (transport != null) {
                transport.poller.close();
            }
            throw e;
        }
    }

    private static Fabric openFabric(PeEnvironment me) {
        if (me.settings().get(NetworkSettings.ENCRYPT) == EncryptionMode.ON) {
            throw Fault.badInput("The transport ofi cannot encrypt, and spml_tcp_encrypt=on (from "
                    + me.settings().origin(NetworkSettings.ENCRYPT)
                    + ") asks for that. Unset it, or put tcp in the place of ofi in the setting spml.");
        }
        Libfabric library = Libfabric.load(me.settings(), me.size());
        boolean oneHost = me.sites().stream().allMatch(me.site()::sameHost);
        try (Providers providers = Providers.admitted(library, me.settings(), oneHost)) {
            Providers.Provider provider = providers.choose(me.settings());
            SpmlSettings.FRAMEWORK
                    .log(me.settings(), "PE " + me.rank())
                    .say("ofi uses the provider " + provider.name() + " of libfabric " + library.version() + " on "
                            + provider.domain() + ", with "
                            + (provider.usesVirtualAddresses() ? "virtual addresses" : "offsets"));
            return new Fabric(library, provider, me.size());
        }
    }

    @Override
    public String card() {
        return card;
    }

    /** Connections open on first use, so whether the network carries them shows only then. */
    @Override
    public Optional<String> tryReach(int pe, String peerCard) {
        String[] own = card.split(" ");
        String[] words = peerCard.split(" ");
        if (!words[0].equals(own[0])) {
            return Optional.of("its provider is " + words[0] + ", and this PE's is " + own[0]);
        }
        if (!words[1].equals(own[1])) {
            return Optional.of("its provider's buffers have " + words[1] + " bytes, and this PE's have " + own[1]
                    + ". Give all hosts the same 'ulimit -l' and FI_OFI_RXM_BUFFER_SIZE");
        }
        try {
            addPeer(pe, peerCard);
            return Optional.empty();
        } catch (Fault e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void start() {
        me.heap().listen(registrations);
        agent.start();
    }

    /** All contexts share one stream of frames for each peer. Bulk data is not in it, so they hardly delay each other. */
    @Override
    public Endpoint endpoint(TrafficClass traffic) {
        FrameEndpoint frames =
                new FrameEndpoint(poller.connections, me.waiter(), traffic == TrafficClass.INTERNAL, () -> {});
        return new OfiEndpoint(frames, new RdmaTransfers(me, poller, registrations, frames), me.size());
    }

    @Override
    public void expectClose() {
        agent.expectClose();
    }

    @Override
    public void close() {
        agent.stop();
        fabric.close();
        sleep.close();
        poller.close();
    }

    private void addPeer(int pe, String peerCard) {
        poller.addPeer(pe, fabric.addPeer(HexFormat.of().parseHex(peerCard.split(" ")[2])), peerCard);
    }
}
