curl --silent --noproxy '*' --max-time 10 --output /dev/null --header 'Content-Type: text/plain' \
    --data-binary '' "&provision_url;/failed" || true
