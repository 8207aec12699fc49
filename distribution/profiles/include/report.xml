# Sends its input to the node's log on the head. The install goes on if that fails.
report() {
    curl --silent --noproxy '*' --max-time 10 --output /dev/null --header 'Content-Type: text/plain' \
        --data-binary @- "&provision_url;/log" || true
}
