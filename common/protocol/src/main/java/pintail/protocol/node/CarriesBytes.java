package pintail.protocol.node;

/** A message whose bytes travel behind its JSON, because base64 would be most of the cost of a large stream. */
public interface CarriesBytes {
    byte[] bytes();

    CarriesBytes withBytes(byte[] bytes);
}
