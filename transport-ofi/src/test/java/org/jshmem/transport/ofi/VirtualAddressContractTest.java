package org.jshmem.transport.ofi;

import java.util.Map;

/** The same with virtual addresses and the provider's own keys, as on InfiniBand. */
class VirtualAddressContractTest extends OfiContractTest {
    @Override
    protected Map<String, String> settings() {
        return Map.of("spml", "ofi", "spml_ofi_provider", "tcp", "spml_ofi_basic_registration", "true");
    }
}
