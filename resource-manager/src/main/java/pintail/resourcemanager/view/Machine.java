package pintail.resourcemanager.view;

import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.node.Inventory;

/** A node as the scheduler sees it. One that is not {@code up} keeps its shares and gets no more. */
public record Machine(NodeName name, Inventory inventory, boolean up) {
    public Resources capacity() {
        return inventory.capacity();
    }

    public Machine withUp(boolean isUp) {
        return new Machine(name, inventory, isUp);
    }

    public boolean runsWorkOf(UserName user) {
        return inventory.onlyUser() == null || inventory.onlyUser().equals(user);
    }
}
