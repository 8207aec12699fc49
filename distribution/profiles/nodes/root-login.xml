<?xml version="1.0"?>
<kickstart>
  <description>Root's password is locked unless a hash is given.</description>
  <main>
    <rootpw cond="root_password_hash">--iscrypted &root_password_hash;</rootpw>
    <rootpw cond="not root_password_hash">--lock</rootpw>
    <sshkey cond="root_ssh_key">--username=root "&root_ssh_key;"</sshkey>
  </main>
</kickstart>
