--
-- PostgreSQL database dump
--

\restrict example

-- Dumped from database version 18.6
-- Dumped by pg_dump version 18.6

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: audit; Type: SCHEMA; Schema: -; Owner: postgres
--

CREATE SCHEMA audit;


ALTER SCHEMA audit OWNER TO postgres;

--
-- Name: mood; Type: TYPE; Schema: public; Owner: postgres
--

CREATE TYPE public.mood AS ENUM (
    'sad',
    'happy'
);


ALTER TYPE public.mood OWNER TO postgres;

--
-- Name: pair; Type: TYPE; Schema: public; Owner: postgres
--

CREATE TYPE public.pair AS (
	x integer,
	y text
);


ALTER TYPE public.pair OWNER TO postgres;

--
-- Name: price; Type: DOMAIN; Schema: public; Owner: postgres
--

CREATE DOMAIN public.price AS numeric(8,2)
	CONSTRAINT price_check CHECK ((VALUE >= (0)::numeric));


ALTER DOMAIN public.price OWNER TO postgres;

--
-- Name: ids(); Type: FUNCTION; Schema: public; Owner: postgres
--

CREATE FUNCTION public.ids() RETURNS SETOF integer
    LANGUAGE sql
    AS $$SELECT 1$$;


ALTER FUNCTION public.ids() OWNER TO postgres;

--
-- Name: risk(integer); Type: FUNCTION; Schema: public; Owner: postgres
--

CREATE FUNCTION public.risk(n integer, OUT level integer) RETURNS integer
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN level := n; END $$;


ALTER FUNCTION public.risk(n integer, OUT level integer) OWNER TO postgres;

--
-- Name: spent(integer); Type: FUNCTION; Schema: public; Owner: postgres
--

CREATE FUNCTION public.spent(who integer) RETURNS numeric
    LANGUAGE sql STABLE
    AS $$SELECT sum(total) FROM public.orders WHERE customer = who$$;


ALTER FUNCTION public.spent(who integer) OWNER TO postgres;

--
-- Name: touch(); Type: FUNCTION; Schema: public; Owner: postgres
--

CREATE FUNCTION public.touch() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN NEW.placed := now(); RETURN NEW; END $$;


ALTER FUNCTION public.touch() OWNER TO postgres;

--
-- Name: with_tax(numeric); Type: FUNCTION; Schema: public; Owner: postgres
--

CREATE FUNCTION public.with_tax(x numeric) RETURNS numeric
    LANGUAGE sql IMMUTABLE
    BEGIN ATOMIC
 SELECT (x * 1.2);
END;


ALTER FUNCTION public.with_tax(x numeric) OWNER TO postgres;

--
-- Name: product(numeric); Type: AGGREGATE; Schema: public; Owner: postgres
--

CREATE AGGREGATE public.product(numeric) (
    SFUNC = numeric_mul,
    STYPE = numeric
);


ALTER AGGREGATE public.product(numeric) OWNER TO postgres;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: log; Type: TABLE; Schema: audit; Owner: postgres
--

CREATE TABLE audit.log (
    at timestamp(3) without time zone,
    what text
);


ALTER TABLE audit.log OWNER TO postgres;

--
-- Name: TABLE log; Type: COMMENT; Schema: audit; Owner: postgres
--

COMMENT ON TABLE audit.log IS 'it''s; kept';


--
-- Name: big_spenders; Type: VIEW; Schema: public; Owner: postgres
--

CREATE VIEW public.big_spenders AS
SELECT
    NULL::integer AS id,
    NULL::character varying(80) AS email,
    NULL::numeric AS gross;


ALTER VIEW public.big_spenders OWNER TO postgres;

--
-- Name: cities; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.cities (
    name text NOT NULL,
    size integer
);


ALTER TABLE public.cities OWNER TO postgres;

--
-- Name: capitals; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.capitals (
    state text
)
INHERITS (public.cities);


ALTER TABLE public.capitals OWNER TO postgres;

--
-- Name: customers; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.customers (
    id integer NOT NULL,
    email character varying(80) NOT NULL,
    "Name" text COLLATE pg_catalog."C",
    mood public.mood DEFAULT 'happy'::public.mood,
    tags text[],
    extra jsonb DEFAULT '{}'::jsonb,
    code integer
);


ALTER TABLE public.customers OWNER TO postgres;

--
-- Name: customers_id_seq; Type: SEQUENCE; Schema: public; Owner: postgres
--

CREATE SEQUENCE public.customers_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.customers_id_seq OWNER TO postgres;

--
-- Name: customers_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: postgres
--

ALTER SEQUENCE public.customers_id_seq OWNED BY public.customers.id;


--
-- Name: events; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.events (
    id integer NOT NULL,
    day date NOT NULL
)
PARTITION BY RANGE (day);


ALTER TABLE public.events OWNER TO postgres;

--
-- Name: events_2024; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.events_2024 (
    id integer CONSTRAINT events_id_not_null NOT NULL,
    day date CONSTRAINT events_day_not_null NOT NULL
);


ALTER TABLE public.events_2024 OWNER TO postgres;

--
-- Name: nicknames; Type: VIEW; Schema: public; Owner: postgres
--

CREATE VIEW public.nicknames AS
 SELECT (extra ->> 'nick'::text) AS nick
   FROM public.customers;


ALTER VIEW public.nicknames OWNER TO postgres;

--
-- Name: orders; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.orders (
    id bigint NOT NULL,
    customer integer NOT NULL,
    referrer integer,
    total public.price,
    twice numeric GENERATED ALWAYS AS (((total)::numeric * (2)::numeric)) STORED,
    status character varying(9),
    placed timestamp with time zone DEFAULT now()
);


ALTER TABLE public.orders OWNER TO postgres;

--
-- Name: orders_id_seq; Type: SEQUENCE; Schema: public; Owner: postgres
--

ALTER TABLE public.orders ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.orders_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: pairs; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.pairs OF public.pair;


ALTER TABLE public.pairs OWNER TO postgres;

--
-- Name: totals; Type: MATERIALIZED VIEW; Schema: public; Owner: postgres
--

CREATE MATERIALIZED VIEW public.totals AS
 SELECT customer,
    sum((total)::numeric) AS total
   FROM public.orders
  GROUP BY customer
  WITH NO DATA;


ALTER MATERIALIZED VIEW public.totals OWNER TO postgres;

--
-- Name: visits; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.visits (
    city text
);


ALTER TABLE public.visits OWNER TO postgres;

--
-- Name: events_2024; Type: TABLE ATTACH; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.events ATTACH PARTITION public.events_2024 FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');


--
-- Name: customers id; Type: DEFAULT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.customers ALTER COLUMN id SET DEFAULT nextval('public.customers_id_seq'::regclass);


--
-- Name: capitals capitals_name_key; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.capitals
    ADD CONSTRAINT capitals_name_key UNIQUE (name);


--
-- Name: cities cities_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.cities
    ADD CONSTRAINT cities_pkey PRIMARY KEY (name);


--
-- Name: customers customers_email_key; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_email_key UNIQUE (email);


--
-- Name: customers customers_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (id);


--
-- Name: events events_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id, day);


--
-- Name: events_2024 events_2024_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.events_2024
    ADD CONSTRAINT events_2024_pkey PRIMARY KEY (id, day);


--
-- Name: customers later; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.customers
    ADD CONSTRAINT later UNIQUE (code) DEFERRABLE;


--
-- Name: orders orders_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);


--
-- Name: orders unchecked; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE public.orders
    ADD CONSTRAINT unchecked NOT NULL status NOT VALID;


--
-- Name: customers_extra_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE INDEX customers_extra_idx ON public.customers USING gin (extra);


--
-- Name: customers_lower_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE UNIQUE INDEX customers_lower_idx ON public.customers USING btree (lower((email)::text));


--
-- Name: orders_customer_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE UNIQUE INDEX orders_customer_idx ON public.orders USING btree (customer) WHERE ((status)::text = 'open'::text);


--
-- Name: orders_placed_total_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE INDEX orders_placed_total_idx ON public.orders USING btree (placed DESC NULLS LAST) INCLUDE (total);


--
-- Name: totals_customer_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE UNIQUE INDEX totals_customer_idx ON public.totals USING btree (customer);


--
-- Name: events_2024_pkey; Type: INDEX ATTACH; Schema: public; Owner: postgres
--

ALTER INDEX public.events_pkey ATTACH PARTITION public.events_2024_pkey;


--
-- Name: both_ids; Type: STATISTICS; Schema: public; Owner: postgres
--

CREATE STATISTICS public.both_ids ON customer, referrer FROM public.orders;


ALTER STATISTICS public.both_ids OWNER TO postgres;

--
-- Name: big_spenders _RETURN; Type: RULE; Schema: public; Owner: postgres
--

CREATE OR REPLACE VIEW public.big_spenders AS
 SELECT c.id,
    c.email,
    public.with_tax(sum((o.total)::numeric)) AS gross
   FROM (public.customers c
     JOIN public.orders o ON ((o.customer = c.id)))
  WHERE (((o.status)::text = ANY ((ARRAY['paid'::character varying, 'sent'::character varying])::text[])) AND ((c.email)::text !~~* '%.test'::text) AND (c.mood = 'happy'::public.mood) AND ((o.total)::numeric > ((1)::public.price)::numeric) AND (o.placed > (now() - '1 year'::interval)))
  GROUP BY c.id;


--
-- Name: orders logged; Type: RULE; Schema: public; Owner: postgres
--

CREATE RULE logged AS
    ON DELETE TO public.orders DO ( INSERT INTO audit.log (at, what)
  VALUES (now(), 'a'::text);
 INSERT INTO audit.log (at, what)
  VALUES (now(), 'b'::text);
);


--
-- Name: orders touch; Type: TRIGGER; Schema: public; Owner: postgres
--

CREATE TRIGGER touch BEFORE UPDATE ON public.orders FOR EACH ROW EXECUTE FUNCTION public.touch();


--
-- Name: orders orders_customer_fkey; Type: FK CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_customer_fkey FOREIGN KEY (customer) REFERENCES public.customers(id);


--
-- Name: orders orders_referrer_fkey; Type: FK CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_referrer_fkey FOREIGN KEY (referrer) REFERENCES public.customers(id) NOT VALID;


--
-- Name: visits visits_city_fkey; Type: FK CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.visits
    ADD CONSTRAINT visits_city_fkey FOREIGN KEY (city) REFERENCES public.cities(name);


--
-- Name: log; Type: ROW SECURITY; Schema: audit; Owner: postgres
--

ALTER TABLE audit.log ENABLE ROW LEVEL SECURITY;

--
-- Name: log own; Type: POLICY; Schema: audit; Owner: postgres
--

CREATE POLICY own ON audit.log USING ((what = CURRENT_USER));


--
-- Name: TABLE orders; Type: ACL; Schema: public; Owner: postgres
--

GRANT SELECT ON TABLE public.orders TO PUBLIC;


--
-- PostgreSQL database dump complete
--

\unrestrict example

